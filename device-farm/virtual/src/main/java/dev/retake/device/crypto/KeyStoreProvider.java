package dev.retake.device.crypto;

import android.app.Service;
import java.security.Provider;
import java.util.List;
import java.util.function.Supplier;

/**
 * Provides {@code AndroidKeyStore} in software. Its keys are ordinary ones, and no purpose is
 * enforced.
 *
 * <p>Android: {@code AndroidKeyStoreProvider} in
 * frameworks/base/keystore/java/android/security/keystore2/AndroidKeyStoreProvider.java.
 */
public final class KeyStoreProvider extends Provider {
  private static final long serialVersionUID = 1;
  private static final String NAME = "AndroidKeyStore";

  public KeyStoreProvider() {
    super(NAME, "1", NAME);
    add("KeyStore", NAME, SoftKeyStore::new);
    for (String algorithm : List.of("AES", "HmacSHA1", "HmacSHA256", "HmacSHA384", "HmacSHA512")) {
      add("KeyGenerator", algorithm, () -> new SoftKeyGeneratorSpi(algorithm));
    }
    for (String algorithm : List.of("RSA", "EC")) {
      add("KeyPairGenerator", algorithm, () -> new SoftKeyPairGeneratorSpi(algorithm));
    }
  }

  private void add(String type, String algorithm, Supplier<Object> maker) {
    putService(
        new Service(this, type, algorithm, NAME, null, null) {
          @Override
          public Object newInstance(Object parameter) {
            return maker.get();
          }
        });
  }
}
