//! The trainer is killed, the disk fills, and the pipe closes.

use std::{
    fs,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::Workspace;

const TRAIN: &str =
    "--recipe article --data pairs.csv --vectors vectors.txt --units 8 --epochs 60 --device cpu";

/// Runs with a limit on the size of a file, which makes a write fail as a full disk does.
fn with_full_disk(space: &Workspace, arguments: &str) -> String {
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_asked-before")])
        .current_dir(space.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

fn names(space: &Workspace, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(space.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_run_killed_at_random_moments_ends_as_an_unbroken_one_does() {
    let (space, random) = (Workspace::new(400), &mut Xoshiro256PlusPlus::seed_from_u64(1));
    let started = Instant::now();
    space.run(&format!("{TRAIN} --out whole"));
    let whole_run = started.elapsed();
    let go_on = || match space.path("broken/checkpoint.safetensors").exists() {
        true => "--resume --out broken --device cpu".into(),
        false => format!("{TRAIN} --out broken"),
    };
    for _ in 0..12 {
        let mut child =
            space.command(&go_on()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(
            Duration::from_millis(5) + whole_run.mul_f64(random.random_range(0.0..0.15)),
        );
        child.kill().unwrap();
        assert_ne!(child.wait().unwrap().code(), Some(1));
    }
    space.write("broken/.asked-before-killed.part", "half a checkpoint");
    space.run(&go_on());
    assert!(space.bytes("broken/model.safetensors") == space.bytes("whole/model.safetensors"));
    assert_eq!(names(&space, "broken"), names(&space, "whole"));
}

#[test]
fn a_full_disk_is_named_and_spares_the_last_good_files() {
    let space = Workspace::new(400);
    space.run(&format!("{TRAIN} --out run"));
    space.write("out.csv", "the last result");
    let files = ["run/checkpoint.safetensors", "run/model.safetensors", "out.csv"];
    let state = || (files.map(|name| space.bytes(name)), names(&space, ""), names(&space, "run"));
    let before = state();
    for (arguments, file) in [
        ("--resume --out run --epochs 70 --device cpu", "checkpoint.safetensors"),
        ("features pairs.csv --out out.csv", "out.csv"),
        ("predict pairs.csv --out out.csv", "out.csv"),
        ("dedupe pairs.csv --columns question1 --out out.csv", "out.csv"),
        ("index pairs.csv --columns question1 --out out.csv", "out.csv"),
    ] {
        let log = with_full_disk(&space, arguments);
        assert!(log.contains("cannot write") && log.contains(file), "{log}");
        assert!(state() == before, "{arguments}");
    }
}

#[test]
fn closed_pipes_cost_no_model_and_cause_no_panic() {
    let space = Workspace::new(400);
    for arguments in [
        &format!("{TRAIN} --out run"),
        "dedupe pairs.csv --columns question1",
        "compare a b",
        "eval pairs.csv",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = space
            .command(arguments)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        assert!(status.success(), "{arguments}: {status}");
    }
    space.run("eval pairs.csv --model run");
}
