//! `docs/slurm-array.sh`, with a stand-in for `scontrol`. CI runs it under Slurm itself.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::samples::samples;
use crate::support::{BINARY, ROOT, Run, Scratch};

fn cluster() -> Scratch {
    let scratch = samples().file("bin/scontrol", "#!/bin/sh\necho \"$@\" >> queued\n");
    fs::set_permissions(scratch.path("bin/scontrol"), fs::Permissions::from_mode(0o755)).unwrap();
    scratch
}

fn task(scratch: &Scratch, index: u32, arguments: &str) -> Command {
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let mut task = Command::new("bash");
    task.arg(format!("{ROOT}/docs/slurm-array.sh")).args(arguments.split(' '));
    task.envs([("QSOLVE", BINARY), ("PATH", &path), ("SLURM_ARRAY_JOB_ID", "7")]);
    task.env("SLURM_ARRAY_TASK_ID", index.to_string()).current_dir(scratch.path(""));
    task.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    task
}

/// Gives Slurm's warning of the time limit, once the file is there.
fn run_out_of_time(scratch: &Scratch, task: Child, file: &str) -> Run {
    while !scratch.path(file).exists() {
        sleep(Duration::from_millis(5));
    }
    sleep(Duration::from_millis(300));
    kill_process(Pid::from_child(&task), Signal::USR1).unwrap();
    task.wait_with_output().unwrap().into()
}

#[test]
fn an_earlier_jobs_results_never_pass_for_a_later_ones() {
    let scratch = cluster();
    let submit = |tasks: &[u32], problem: &str| {
        for &index in tasks {
            task(&scratch, index, &format!("2 out {problem}")).output().unwrap();
        }
        scratch.line("merge out/1.json out/2.json")
    };
    assert_eq!(submit(&[1, 2], "queens.q -D n=10").answer(), "724\n");
    for (tasks, problem) in [(&[1, 2][..], "queens.q -D n=12"), (&[2], "absent.q")] {
        let merged = submit(tasks, problem);
        assert_eq!((merged.status, &*merged.stdout), (1, ""), "{merged}");
        let again = submit(&[1, 2], "queens.q -D n=10");
        assert!(again.stderr.contains("`queens.q -D n=10`"), "{again}");
        assert_eq!(again.answer(), "724\n");
    }
}

#[test]
fn a_task_takes_half_of_its_own_memory() {
    let scratch = cluster().file("bin/echoer", "#!/bin/sh\necho \"$@\"\n");
    fs::set_permissions(scratch.path("bin/echoer"), fs::Permissions::from_mode(0o755)).unwrap();
    let kilobytes = |allocation: &[(&str, &str)]| -> u64 {
        let mut task = task(&scratch, 1, "1 out queens.q");
        task.env("QSOLVE", "echoer").envs(allocation.iter().copied()).output().unwrap();
        let flags = fs::read_to_string(scratch.path("out/1.json")).unwrap();
        flags.split_once("--memory-limit ").unwrap().1.split_once('K').unwrap().0.parse().unwrap()
    };
    assert_eq!(kilobytes(&[("SLURM_MEM_PER_NODE", "1000")]), 500 << 10);
    let four_cpus = ("SLURM_CPUS_PER_TASK", "4");
    assert_eq!(kilobytes(&[("SLURM_MEM_PER_CPU", "100"), four_cpus]), 200 << 10);
    assert_eq!(kilobytes(&[four_cpus]) / kilobytes(&[]), 4);
}

#[test]
fn a_task_is_queued_again_only_while_it_gets_somewhere() {
    let scratch = cluster();
    let queued = || fs::read_to_string(scratch.path("queued")).unwrap();
    let busy = |folder: &str| task(&scratch, 1, &format!("1 {folder} queens.q -D n=24"));
    run_out_of_time(&scratch, busy("a").spawn().unwrap(), "a/1.checkpoint");
    assert_eq!(queued(), "requeue 7_1\n");

    let weary = busy("b").env("SLURM_RESTART_COUNT", "200").spawn().unwrap();
    let run = run_out_of_time(&scratch, weary, "b/1.checkpoint");
    assert!(run.stderr.contains("restarted too often"), "{run}");

    assert!(Command::new("mkfifo").arg(scratch.path("never")).status().unwrap().success());
    let idle = task(&scratch, 1, "1 c bare.q never").spawn().unwrap();
    let run = run_out_of_time(&scratch, idle, "c/1.part");
    assert!(run.stderr.contains("made no progress"), "{run}");
    assert_eq!(queued(), "requeue 7_1\n");
}
