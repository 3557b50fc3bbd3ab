//! What the name of a field, header or preference says of its value.

use heck::ToSnakeCase;

/// The names of the fields in which a replayed request may differ from the recorded one, as a pattern that Java reads.
/// Recordings hold checksums of requests without these fields, so it cannot change.
pub const VARYING_NAMES: &str = r"[\w.-]{0,40}(?:token|password|passwd|passcode|secret|api[_-]?key|session[_-]?id|authorization|credential)s?|pwd|pass|pin|jwt|appid";

/// Two lists: the ends of names, without their separators, and whole last words.
type Names = (&'static [&'static str], &'static [&'static str]);

const KNOWN_BY_HEART: Names = (
    &["password", "passwd", "passcode", "passphrase", "securitycode", "verificationcode", "cardnumber", "otpcode"],
    &["pw", "pwd", "pass", "pin", "otp", "totp", "cvv", "cvc", "ssn"],
);
const ISSUED: Names = (
    &[
        "token",
        "secret",
        "apikey",
        "accesskey",
        "accesskeyid",
        "authkey",
        "authcode",
        "privatekey",
        "secretkey",
        "sessionkey",
        "sessionid",
        "sessid",
        "subscriptionkey",
        "authorization",
        "credential",
        "credentials",
        "cookie",
    ],
    &["auth", "jwt", "bearer", "appid", "csrf", "xsrf"],
);
const AMBIGUOUS: Names = (
    &["smscode", "resetcode", "devicecode", "recoverycode", "backupcode", "confirmationcode", "accesscode"],
    &["key", "session", "sid", "access", "refresh", "sig", "signature", "ticket", "verifier", "assertion"],
);
/// The names of identifiers. An app may check, shorten or sort these, so it would notice a stand-in. `n`, `x`, `y` and
/// `x5c` are a public key's.
const IDENTIFYING: Names = (
    &["publickey", "certificate", "checksum", "digest", "fingerprint", "challenge", "modulus", "hash"],
    &[
        "id", "ids", "uid", "uuid", "guid", "sha", "md", "etag", "commit", "rev", "revision", "nonce", "state", "cert",
        "kid", "n", "x", "y", "x5c", "salt", "iv",
    ],
);
/// A last word that adds nothing to the one before it.
const FILLERS: [&str; 9] = ["value", "confirm", "confirmation", "again", "field", "input", "edit", "text", "entry"];

/// The kind of value that a name suggests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// What a person knows and types, such as a password or a PIN.
    KnownByHeart,
    /// What a server issues, such as a token.
    Issued,
    /// A credential in some apps, and plain data in others: `key`, `code`, `session`.
    Ambiguous,
    /// An identifier, which names something and opens nothing.
    Identifying,
    Other,
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        let snake = name.to_snake_case();
        let words = snake.split('_').map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
        let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        while words.len() > 1 && words.last().is_some_and(|last| FILLERS.contains(last)) {
            words.pop();
        }
        let (joined, last) = (words.concat(), words.last().copied().unwrap_or_default());
        let is_among = |(ends, lasts): Names| ends.iter().any(|end| joined.ends_with(end)) || lasts.contains(&last);
        match () {
            () if is_among(KNOWN_BY_HEART) => Self::KnownByHeart,
            () if is_among(ISSUED) => Self::Issued,
            () if is_among(IDENTIFYING) => Self::Identifying,
            () if is_among(AMBIGUOUS) || joined == "code" => Self::Ambiguous,
            () => Self::Other,
        }
    }

    pub fn is_private(self) -> bool {
        matches!(self, Self::KnownByHeart | Self::Issued)
    }
}

/// Whether a field's id or label, or a variable's name, says that it takes a secret: `Enter your PIN`, `API_TOKEN`.
pub fn names_a_secret(name: &str) -> bool {
    const IN_OTHER_LANGUAGES: [&str; 12] = [
        "passwort",
        "kennwort",
        "mot de passe",
        "contraseña",
        "senha",
        "wachtwoord",
        "hasło",
        "пароль",
        "密码",
        "密碼",
        "パスワード",
        "비밀번호",
    ];
    let (snake, lower) = (name.to_snake_case(), name.to_lowercase());
    Meaning::of(name).is_private()
        || snake.split('_').any(|word| Meaning::of(word) == Meaning::KnownByHeart)
        || IN_OTHER_LANGUAGES.iter().any(|word| lower.contains(word))
}
