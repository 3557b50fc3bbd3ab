//! Running a test on each kind of store.

use retake_api::Settings;
use retake_testkit::setting;

use crate::world::World;

/// Where a server under test keeps its data.
#[derive(Debug, Clone, Copy)]
pub enum StoreKind {
    SqliteAndDisk,
    PostgresAndS3,
}

impl StoreKind {
    /// Runs `test` on a new server.
    pub fn serve(self, test: impl FnOnce(&World)) {
        self.serve_with(&Settings::default(), test);
    }

    pub fn serve_with(self, settings: &Settings, test: impl FnOnce(&World)) {
        let services = match self {
            Self::SqliteAndDisk => None,
            Self::PostgresAndS3 => Some((setting("RETAKE_TEST_POSTGRES"), setting("RETAKE_TEST_S3"))),
        };
        test(&World::start(settings, services));
    }
}

/// Makes a test for each [`StoreKind`] of a function that takes one.
macro_rules! on_each_store {
    ($(#[$attribute:meta])* fn $name:ident $parameters:tt $body:block) => {
        $(#[$attribute])*
        fn $name $parameters $body

        mod $name {
            #[test]
            fn sqlite() {
                super::$name($crate::stores::StoreKind::SqliteAndDisk);
            }

            #[test]
            #[ignore = "needs RETAKE_TEST_POSTGRES and RETAKE_TEST_S3"]
            fn postgres() {
                super::$name($crate::stores::StoreKind::PostgresAndS3);
            }
        }
    };
}
pub(crate) use on_each_store;
