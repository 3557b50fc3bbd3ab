//! The phone's commands, which print what Android's do.

use std::io::{self, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use super::adbd::Output;
use super::phone::{Phone, State};

const PROPERTIES: [(&str, &str); 5] = [
    ("persist.sys.locale", "en-US"),
    ("ro.build.version.sdk", "35"),
    ("ro.product.cpu.abilist", "arm64-v8a,armeabi-v7a"),
    ("ro.product.model", "Test Phone"),
    ("sys.boot_completed", "1"),
];
/// A JVM that is still loading classes is a slow phone.
const SLOWNESS: &str = "6";

enum Printed {
    Whole(String),
    Failure(String),
    AsItComes(Receiver<String>),
    /// `am start` returns when the system has answered.
    Started(Receiver<Value>),
}

pub fn serve(phone: &Phone, line: &str, mut output: Output) -> io::Result<()> {
    let unquoted: String = line.replace(r"'\''", "").split('\'').step_by(2).collect();
    assert!(!unquoted.contains([';', '&', '|', '$', '`', '<', '>', '(', '*']), "a shell would act on {line}");
    let words = shlex::split(line).unwrap();
    let printed = phone.state().run(line, &words.iter().map(String::as_str).collect::<Vec<_>>());
    let mut packet =
        |kind: u8, data: &[u8]| output.write_all(&[&[kind], &(data.len() as u32).to_le_bytes()[..], data].concat());
    let status = u8::from(matches!(printed, Printed::Failure(_)));
    match printed {
        Printed::Whole(text) => packet(1, text.as_bytes())?,
        Printed::Failure(text) => packet(2, text.as_bytes())?,
        Printed::AsItComes(texts) => texts.iter().try_for_each(|text| packet(1, text.as_bytes()))?,
        Printed::Started(answer) if answer.recv().is_ok_and(|answer| answer["refused"].is_string()) => {
            packet(2, b"Error: Activity not started, unable to resolve Intent { }\n")?;
        }
        Printed::Started(_) => packet(1, b"Status: ok\nComplete\n")?,
    }
    packet(3, &[status])
}

impl State {
    fn run(&mut self, line: &str, words: &[&str]) -> Printed {
        self.commands.push(line.to_owned());
        let setting = |name: &str| self.settings.get(name).cloned();
        let package = self.app.as_ref().map(|app| app.package.clone()).unwrap_or_default();
        Printed::Whole(match *words {
            ["getprop"] => PROPERTIES.map(|(name, value)| format!("[{name}]: [{value}]\n")).concat(),
            ["getprop", name] => PROPERTIES.iter().find(|it| it.0 == name).map_or(SLOWNESS, |it| it.1).to_owned(),
            ["df", ..] => {
                let free = if self.is_full { 1000 } else { 90_000_000 };
                format!(
                    "Filesystem 1K-blocks Used Available Use% Mounted on\n/dev/block/dm-8 100000000 10000000 {free} 10% /data\n"
                )
            }
            ["wm", what @ ("size" | "density")] => {
                let overridden = setting(what).map(|value| format!("Override {what}: {value}\n")).unwrap_or_default();
                format!("Physical {what}: {}\n{overridden}", if what == "size" { "720x1280" } else { "320" })
            }
            ["wm", what, value] => self.set(what, (value != "reset").then_some(value)),
            ["settings", "get", _, name] => setting(name).unwrap_or("null".to_owned()),
            ["settings", "put", _, name, value] => self.set(name, (value != "1.0").then_some(value)),
            ["settings", "delete", _, name] => self.set(name, None),
            ["cmd", "uimode", "night"] => format!("Night mode: {}\n", setting("night").unwrap_or("no".to_owned())),
            ["cmd", "uimode", "night", mode] => self.set("night", (mode != "no").then_some(mode)),
            ["cmd", "locale", "set-app-locales", _, "--locales", tag] => self.set("locale", Some(tag)),
            ["pm", "list", "features"] => {
                "feature:reqGlEsVersion=0x30002\nfeature:android.hardware.camera\n".to_owned()
            }
            ["pm", "list", "libraries"] => "library:android.test.runner\nlibrary:org.apache.http.legacy\n".to_owned(),
            ["pm", "list", "packages", "-u", "--user", "0", part] => {
                let all = [package.clone(), format!("{part}.other")].into_iter();
                all.filter(|name| name.contains(part)).map(|name| format!("package:{name}\n")).collect()
            }
            ["sha1sum", path] if path == format!("/data/app/{package}/base.apk") => {
                String::from_utf8(Command::new("sha1sum").arg(&self.apk).output().unwrap().stdout).unwrap()
            }
            ["pm", "path", name] if name == package => format!("package:/data/app/{name}/base.apk\n"),
            ["pm", verb @ ("clear" | "uninstall"), name] if name == package => {
                self.stop_app();
                self.device.clear_data().unwrap();
                self.app.take_if(|_| verb == "uninstall");
                self.set("locale", None) + "Success\n"
            }
            ["pm", "path" | "clear" | "uninstall", _] => return Printed::Failure(String::new()),
            ["am", "force-stop", _] => {
                self.stop_app();
                String::new()
            }
            ["am", "instrument", "-w", "-r", "--no-hidden-api-checks", component] => return self.instrument(component),
            ["am", "start", "-W", ..] => {
                let link = words.iter().skip_while(|&&word| word != "-d").nth(1);
                return Printed::Started(self.ask(&json!({"op": "launch", "link": link})));
            }
            ["input", "keyevent", "KEYCODE_HOME"] => return Printed::Started(self.ask(&json!({"op": "home"}))),
            ["am", "broadcast", "-a", "android.intent.action.CLOSE_SYSTEM_DIALOGS"] => {
                self.dialog.take().map(|_| String::new()).unwrap_or_default()
            }
            ["dumpsys", "window"] => {
                let title = self.dialog.clone().unwrap_or(format!("{package}/.Main"));
                format!(
                    "WINDOW MANAGER WINDOWS (dumpsys window windows)\n  mCurrentFocus=Window{{38b6320 u0 {title}}}\n"
                )
            }
            ["logcat", "-v", "threadtime", ..] => {
                let (logcat, lines) = mpsc::channel();
                self.logcats.push(logcat);
                self.log(999, "I", "Other", "another app's secret");
                return Printed::AsItComes(lines);
            }
            ["rm", _, path] => {
                self.files.retain(|name, _| !name.starts_with(path));
                String::new()
            }
            ["true"] | ["wm", "dismiss-keyguard"] | ["input", "keyevent", _] | ["pm", "grant" | "revoke", _, _] => {
                String::new()
            }
            ["cmd", "package", "install-abandon", _] => "Success\n".to_owned(),
            _ => return Printed::Failure(format!("/system/bin/sh: {}: inaccessible or not found\n", words[0])),
        })
    }

    fn instrument(&mut self, component: &str) -> Printed {
        self.stop_app();
        let data = self.device.data_folder().unwrap();
        for (path, content) in &self.files {
            let path = data.join(path.strip_prefix("/data/").unwrap());
            std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, content)).unwrap();
        }
        self.device.start(component.split_once('/').map(|(_, class)| class)).unwrap();
        let (instrumentation, printed) = mpsc::channel();
        (self.life.instrumentation, self.life.waiting) = (Some(instrumentation), vec![mpsc::channel().0]);
        Printed::AsItComes(printed)
    }

    fn ask(&mut self, request: &Value) -> Receiver<Value> {
        let (asker, answer) = mpsc::channel();
        self.life.waiting.extend(self.device.request(request).map(|()| asker));
        answer
    }

    fn set(&mut self, name: &str, value: Option<&str>) -> String {
        self.settings.remove(name);
        self.settings.extend(value.map(|value| (name.to_owned(), value.to_owned())));
        let options = self.settings.iter().filter_map(|(name, value)| match (name.as_str(), value.as_str()) {
            ("size" | "locale", _) => Some(format!(",{name}={value}")),
            ("density", _) => Some(format!(",dpi={value}")),
            ("font_scale", _) => Some(format!(",font-scale={value}")),
            ("night", "yes") => Some(",theme=dark".to_owned()),
            ("user_rotation", "1") => Some(",orientation=landscape".to_owned()),
            _ => None,
        });
        let profile = format!("small-phone,clock=wall{}", options.collect::<String>());
        self.life.waiting.extend(self.device.is_running().then(|| mpsc::channel().0));
        self.device.hold(profile.parse().unwrap());
        String::new()
    }
}
