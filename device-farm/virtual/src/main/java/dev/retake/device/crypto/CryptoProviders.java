package dev.retake.device.crypto;

import android.app.Service;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * Installs the security providers that apps ask for by name, with the algorithms that Android has
 * and the JDK lacks.
 */
public final class CryptoProviders {
  private CryptoProviders() {}

  /**
   * Registers the providers by name only, since making them is slow. It must come before any is
   * used.
   */
  public static void install() {
    int place = 1;
    while (Security.getProperty("security.provider." + place) != null) {
      place++;
    }
    for (Class<?> type :
        List.of(Bc.class, OpenSsl.class, KeyStoreCiphers.class, KeyStoreProvider.class)) {
      Security.setProperty("security.provider." + place++, type.getName());
    }
  }

  /** Serves whatever Bouncy Castle has, and else whatever the JDK has. */
  private abstract static class DelegatingProvider extends Provider {
    private static final long serialVersionUID = 1;

    DelegatingProvider(String name) {
      super(name, "1", name);
    }

    @Override
    public Service getService(String type, String algorithm) {
      Stream<Provider> jdk =
          Stream.of(Security.getProviders())
              .takeWhile(provider -> !(provider instanceof DelegatingProvider));
      Service delegate =
          Stream.concat(Stream.of(Lazy.BOUNCY_CASTLE), jdk)
              .map(provider -> provider.getService(type, algorithm))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
      return delegate == null
          ? null
          : new Service(this, type, algorithm, delegate.getClassName(), null, null) {
            @Override
            public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
              return delegate.newInstance(parameter);
            }

            @Override
            public boolean supportsParameter(Object key) {
              return delegate.supportsParameter(key);
            }
          };
    }
  }

  private static final class Lazy {
    static final Provider BOUNCY_CASTLE = new BouncyCastleProvider();
  }

  public static final class Bc extends DelegatingProvider {
    private static final long serialVersionUID = 1;

    public Bc() {
      super("BC");
    }
  }

  public static final class OpenSsl extends DelegatingProvider {
    private static final long serialVersionUID = 1;

    public OpenSsl() {
      super("AndroidOpenSSL");
    }
  }

  public static final class KeyStoreCiphers extends DelegatingProvider {
    private static final long serialVersionUID = 1;

    public KeyStoreCiphers() {
      super("AndroidKeyStoreBCWorkaround");
    }
  }
}
