//! The examples that end each command's `--help`.

use clap::Command;

const EXAMPLES: &str = "\
retake record app.apk --device pixel-8 -o login.retake
retake record app.apk --device pixel-8 --script login.yaml --secret PASSWORD -o login.retake
retake replay app.apk login.retake -d small-phone -d pixel-tablet,theme=dark --out report
retake replay app.apk crash.retake -d pixel-8 --expect crash
retake replay app.apk login.retake -d pixel-8 --server https://retake.example.com --junit junit.xml
retake expectations login.retake
retake expectations login.retake --from edited.yaml -o new.retake
retake calibrate app.apk old.retake -o login.retake
retake explore app.apk -d pixel-8 --actions 2000 --out found
retake explore app.apk -d pixel-8 --prefix login.retake --avoid 'sign out|delete account'
retake minimize app.apk long.retake -o short.retake
retake races app.apk checkout.retake --out races
retake import login.yaml -o login.retake
retake export login.retake --format maestro -o login.yaml
retake inspect app.apk
retake inspect login.retake
retake rewrite app.apk -o with-agent.apk
retake devices --json
retake doctor
retake doctor --device emulator-5554
retake completions bash
retake demo
retake serve --owner you@example.com
retake serve --listen 0.0.0.0:8080 --no-devices --public-url https://retake.example.com
retake worker
retake device-host --server https://retake.example.com
retake admin create-org acme
retake admin create-host-key farm";

pub fn with_examples(retake: Command) -> Command {
    retake.mut_subcommands(|command| {
        let lines: String = examples_of(command.get_name()).map(|line| format!("\n  {line}")).collect();
        command.after_help(format!("Examples:{lines}"))
    })
}

fn examples_of(name: &str) -> impl Iterator<Item = &'static str> {
    EXAMPLES.lines().filter(move |line| line.split(' ').nth(1) == Some(name))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Arguments;

    #[test]
    fn calibrate_takes_no_network_flags() {
        let retake = Arguments::command();
        let flags = |name| retake.find_subcommand(name).unwrap().get_arguments().filter_map(clap::Arg::get_long);
        for flag in ["allow-host", "private-host", "stand-in", "trust"] {
            assert!(flags("record").any(|own| own == flag) && flags("calibrate").all(|own| own != flag), "{flag}");
        }
    }

    #[test]
    fn each_command_has_an_example_and_each_example_is_accepted() {
        for command in Arguments::command().get_subcommands() {
            assert!(examples_of(command.get_name()).next().is_some(), "{command} has none");
        }
        for line in EXAMPLES.lines() {
            let parsed = Arguments::command().try_get_matches_from(shlex::split(line).unwrap());
            assert!(parsed.is_ok(), "{line}: {parsed:?}");
        }
    }
}
