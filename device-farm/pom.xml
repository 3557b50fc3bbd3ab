<!-- The Java parts. `cargo build` runs this build through build.rs, which embeds what it makes. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.retake</groupId>
  <artifactId>device-farm</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <modules>
    <module>agent</module>
    <module>virtual</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- A fixed time in the jars, so that equal sources give equal bytes. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.test.skip>true</maven.test.skip>
    <retake.out>${project.basedir}/../../target/java</retake.out>
    <!-- Keep it the same as in virtual/runtime.pom.xml. -->
    <robolectric.version>4.18.1</robolectric.version>
  </properties>

  <dependencies>
    <!-- The plain framework: the instrumented one that devices run has lost its constants. -->
    <dependency>
      <groupId>org.robolectric</groupId>
      <artifactId>android-all</artifactId>
      <version>15-robolectric-13954326</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${retake.out}/${project.artifactId}</directory>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <proc>none</proc>
          <!-- A package's description needs no class in a jar, nor in every app's dex files. -->
          <createMissingPackageInfoClass>false</createMissingPackageInfoClass>
          <showWarnings>true</showWarnings>
          <compilerArgs>
            <arg>-Xlint:all,-options,-classfile</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- `mvn -P unit-tests test` runs both modules' tests. A plain build fetches nothing for them. -->
    <profile>
      <id>unit-tests</id>
      <properties>
        <maven.test.skip>false</maven.test.skip>
        <!-- Tests run on the JDK and are never dexed, so the agent's may use newer Java too. -->
        <maven.compiler.testRelease>21</maven.compiler.testRelease>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <version>5.14.5</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <!-- Only in CI, so that a warning which a later JDK adds never breaks a user's build. -->
    <profile>
      <id>warnings-are-errors</id>
      <activation>
        <property>
          <name>env.CI</name>
        </property>
      </activation>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
    </profile>
  </profiles>
</project>
