//! Has Maven build the agent and the virtual device into `OUT_DIR`, from where the library embeds them.

use std::process::ExitCode;

use retake_jdk::Jdk;

fn main() -> ExitCode {
    for source in ["pom.xml", "agent/pom.xml", "agent/src/main", "virtual/pom.xml", "virtual/src/main"] {
        println!("cargo::rerun-if-changed={source}");
    }
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("cannot build Retake's Java parts: {problem}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<(), Box<dyn std::error::Error>> {
    let out = std::env::var("OUT_DIR")?;
    let maven = Jdk::find()?.maven()?.args(["--quiet", "package"]).arg(format!("-Dretake.out={out}")).output()?;
    if !maven.status.success() {
        return Err(format!("Maven failed\n{}", String::from_utf8_lossy(&maven.stdout)).into());
    }
    Ok(())
}
