//! The client against servers that misbehave. `tests/adb` has it against the real one.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::atomic::Ordering;

use retake_adb::{CancelFlag, Error, Server, command_line};

/// Takes one connection, sends `answer`, and then hangs up or stays silent.
fn server(answer: &'static [u8], hangs_up: bool) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        let mut client = listener.accept().unwrap().0;
        client.write_all(answer).unwrap();
        if hangs_up {
            client.shutdown(std::net::Shutdown::Write).unwrap();
        }
        client.read_to_end(&mut Vec::new()).ok();
    });
    Server::at(&address)
}

#[test]
fn a_shell_splits_a_command_into_exactly_its_words() {
    let words = ["am", "", "a b", "it's", "$(id)", "`id`", ";reboot", "\n", "*", "~", "a=b", "#", "\\", "\"", "é"];
    assert_eq!(shlex::split(&command_line(&words).unwrap()).unwrap(), words);
    let line = command_line(&[&["printf", "%s|"], &words[..]].concat()).unwrap();
    let printed = std::process::Command::new("sh").args(["-c", &line]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), words.join("|") + "|");
    assert!(command_line(&["a\0b"]).is_err());
}

#[test]
fn a_command_counts_only_once_its_status_has_come() {
    let run = |answer| server(answer, true).device("one", &CancelFlag::default()).run(&["wm", "size", "secret"]);
    assert_eq!(run(b"OKAYOKAY\x01\x02\0\0\0ok\x03\x01\0\0\0\0"), Ok("ok".to_owned()));
    assert_eq!(run(b"OKAYOKAY\x01\x02\0\0\0ok"), Err(Error::Lost));
    assert_eq!(run(b"OKAYOKAY\x01\xff\xff\xff\xffok"), Err(Error::Lost));
    assert_eq!(run(b"FAIL000edevice offline"), Err(Error::Refused("device offline".to_owned())));
    let failed = run(b"OKAYOKAY\x02\x02\0\0\0no\x03\x01\0\0\0\x01").unwrap_err();
    assert_eq!(failed.to_string(), "`wm size` failed on the device: no");
}

#[test]
fn silence_ends_at_the_deadline_or_on_cancelling() {
    let cancel = CancelFlag::default();
    let mut socket = server(b"OKAYOKAY", false).device("one", &cancel).local_socket("agent").unwrap();
    socket.set_timeout(Some(std::time::Duration::ZERO));
    assert_eq!(socket.read(&mut [0]).map_err(Error::from), Err(Error::TimedOut(0)));
    socket.set_timeout(None);
    cancel.store(true, Ordering::Relaxed);
    assert_eq!(socket.read(&mut [0]).map_err(Error::from), Err(Error::Cancelled));
}
