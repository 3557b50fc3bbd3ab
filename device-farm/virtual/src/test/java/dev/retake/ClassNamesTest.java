package dev.retake;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the names that are written as text, where the compiler cannot see a rename. */
class ClassNamesTest {
  private static final Path SOURCES = Path.of("src/main/java");
  private static final Pattern NAME =
      Pattern.compile(
          "(?<=[\">]"
              + " ?)dev[./]retake[./](?:device|kernel|dex2jvm)(?:[./][a-z]\\w*)*(?:[./][A-Z]\\w*)?");
  private static final Pattern REDIRECT = Pattern.compile("-> ([\\w/]+)\\.(\\w+)");

  @Test
  void everyClassOrPackageThatAStringNamesExists() throws IOException {
    List<Path> files = new ArrayList<>(List.of(Path.of("pom.xml"), Path.of("redirects.txt")));
    try (Stream<Path> sources = Files.walk(SOURCES)) {
      sources.filter(Files::isRegularFile).forEach(files::add);
    }
    List<String> names = new ArrayList<>();
    for (Path file : files) {
      NAME.matcher(Files.readString(file))
          .results()
          .forEach(it -> names.add(it.group().replace('.', '/')));
    }
    assertTrue(names.contains("dev/retake/kernel/Clock"));
    names.removeIf(
        name ->
            Files.exists(SOURCES.resolve(name)) || Files.exists(SOURCES.resolve(name + ".java")));
    assertEquals(List.of(), names);
  }

  @Test
  void everyRedirectLeadsToAPublicMethod() throws IOException, ClassNotFoundException {
    var redirects = REDIRECT.matcher(Files.readString(Path.of("redirects.txt"))).results().toList();
    assertFalse(redirects.isEmpty());
    for (var redirect : redirects) {
      Class<?> type =
          Class.forName(redirect.group(1).replace('/', '.'), false, getClass().getClassLoader());
      assertTrue(
          Stream.of(type.getMethods()).anyMatch(it -> it.getName().equals(redirect.group(2))),
          redirect.group());
    }
  }
}
