//! Why a dex file cannot be read or written.

/// The result of reading or writing a dex file.
pub type Result<T> = std::result::Result<T, Error>;

/// The reason why a dex file cannot be read or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("not a dex file")]
    NotDex,
    #[error("dex version {0:03} is not one that Android loads (035 and 037 to 041 are)")]
    Version(u16),
    #[error("the dex file is damaged: {0} runs past its end")]
    Truncated(&'static str),
    #[error("the dex file is damaged: there is no {pool} {index}")]
    Index { pool: &'static str, index: u32 },
    #[error("the dex file is damaged: {0}")]
    Malformed(&'static str),
    #[error("too large for a dex file: {0}")]
    TooLarge(&'static str),
}
