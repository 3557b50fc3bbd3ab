//! Storage that fails.

use retake_store::{Content, Quotas, S3Settings, Settings, Store, Time};

use crate::mock::Mock;
use crate::stores::{StoreKind, on_each_store};
use crate::world::SIGNING_KEY;

const LISTING: &str = "<ListBucketResult><Name>retake</Name><IsTruncated>false</IsTruncated></ListBucketResult>";
const STORED: &str = "200 OK\r\netag: \"1\"";

/// Does `work` while the server gives these answers, and checks that all were to the same request.
fn answering<T: Send>(s3: &Mock, statuses: &[&str], body: &str, work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let work = scope.spawn(work);
        let requests: Vec<_> = statuses.iter().map(|status| s3.answer(status, body)).collect();
        assert!(requests.iter().all(|it| (&it.path, &it.body) == (&requests[0].path, &requests[0].body)));
        work.join().unwrap()
    })
}

#[test]
fn s3_is_asked_again_to_write_and_to_delete_unless_it_refuses() {
    let (s3, folder) = (Mock::new(), tempfile::tempdir().unwrap());
    let bucket = S3Settings {
        bucket: "retake".into(),
        endpoint: Some(s3.url()),
        region: "us-east-1".into(),
        prefix: String::new(),
        access_key: "key".into(),
        secret_key: "secret".into(),
    };
    let settings = Settings { data: folder.path().to_owned(), s3: Some(bucket), ..Default::default() };
    let store = answering(&s3, &["200 OK"], LISTING, || Store::open(&settings).unwrap());
    let tenant = store.create_organization("acme", &SIGNING_KEY, Quotas::default()).unwrap();
    let add = |bytes: &str| {
        std::fs::write(folder.path().join("file"), bytes).unwrap();
        tenant.add_build(&Default::default(), &Content::of(&folder.path().join("file")).unwrap(), None)
    };

    let build = answering(&s3, &["503 Slow Down", "500 Oops", STORED], "", || add("first")).unwrap();
    tenant.delete_build(&build.id).unwrap();
    answering(&s3, &["503 Slow Down", "204 No Content"], "", || store.sweep(Time::now())).unwrap();
    assert!(answering(&s3, &["403 Forbidden"], "", || add("second")).is_err() && !s3.was_called());
}

#[apply(on_each_store)]
fn a_server_that_cannot_write_to_its_disk_is_not_ready(store_kind: StoreKind) {
    store_kind.serve(|world| {
        assert_eq!(world.anonymous.get("/readyz").status, 200);
        std::fs::remove_dir(world.place.data.join("scratch")).unwrap();
        world.anonymous.get("/readyz").refused(503, "unavailable");
    });
}
