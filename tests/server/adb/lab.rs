//! Debian's adb server and test phones, in a network namespace that holds nothing else.

use std::process::Command;

use retake_device::Cancel;
use retake_device_farm::{Farm, FarmSettings};

use super::phone::Phone;
use crate::process::{Process, eventually};
use crate::site::Site;

pub const PORT: &str = "15037";
const INSIDE: &str = "RETAKE_TEST_INSIDE_NAMESPACE";

pub struct Lab {
    pub site: Site,
    pub farm: Farm,
    _adb: Process,
}

impl Lab {
    /// Outside the namespace, it runs the calling test again inside one, and gives nothing once it has passed there.
    pub fn open() -> Option<Self> {
        let farm = Farm::open(FarmSettings::default()).unwrap();
        if std::env::var_os(INSIDE).is_none() {
            for tool in ["adb", "ip", "unshare", "bwrap", "apksigner", "aapt"] {
                retake_testkit::tool(tool);
            }
            let unshared = Command::new("unshare").args(["--net", "true"]).output().unwrap();
            assert!(unshared.status.success(), "this test needs the right to make a network namespace");
            farm.ready(&Cancel::default()).unwrap();
            let mut again = Command::new("unshare");
            again
                .args(["--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh"])
                .arg(std::env::current_exe().unwrap());
            let ran = again
                .args([std::thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"])
                .env(INSIDE, "1")
                .output()
                .unwrap();
            let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
            assert!(ran.status.success() && printed.contains("1 passed") && !printed.contains("panicked"), "{printed}");
            return None;
        }
        let site = Site::with_organization();
        let lab = Self { _adb: Process::start(adb(&site, "server nodaemon")), site, farm };
        eventually(|| lab.server().devices(Cancel::default().flag()).ok());
        Some(lab)
    }

    pub fn server(&self) -> retake_adb::Server {
        retake_adb::Server::at(PORT)
    }

    pub fn plug_in(&self) -> Phone {
        let phone = Phone::new(&self.farm);
        assert!(self.adb(&format!("connect {}", phone.serial)).starts_with("connected"));
        phone
    }

    pub fn adb(&self, arguments: &str) -> String {
        String::from_utf8(adb(&self.site, arguments).output().unwrap().stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, exit_code: i32) -> serde_json::Value {
        self.site.json(&format!("{arguments} --adb {PORT}"), exit_code)
    }
}

fn adb(site: &Site, arguments: &str) -> Command {
    let mut adb = Command::new("adb");
    adb.args(["-P", PORT]).args(arguments.split(' ')).env("HOME", site.path(""));
    adb.envs(["ADB_USB", "ADB_MDNS", "ADB_EMU"].map(|name| (name, "0")));
    adb
}
