//! Running a test on each API level.

use retake_device::{API_LEVELS, DEFAULT_API_LEVEL};

/// Makes a test for each level of a function that takes the level. Each but the default is a download of 100 to 200 MB.
macro_rules! on_each_level {
    ($(#[$attribute:meta])* fn $name:ident $parameters:tt $body:block) => {
        $(#[$attribute])*
        fn $name $parameters $body

        mod $name {
            #[test]
            #[ignore = "needs a download of API 28"]
            fn api_28() {
                super::$name(28);
            }

            #[test]
            #[ignore = "needs a download of API 33"]
            fn api_33() {
                super::$name(33);
            }

            #[test]
            fn api_35() {
                super::$name(35);
            }

            #[test]
            #[ignore = "needs a download of API 36"]
            fn api_36() {
                super::$name(36);
            }
        }
    };
}
pub(crate) use on_each_level;

const _: () = assert!(matches!((API_LEVELS, DEFAULT_API_LEVEL), ([28, 33, 35, 36], 35)), "update `on_each_level`");
