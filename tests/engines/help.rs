//! `--help` and `completions`, for every command.

use std::process::Command;

use crate::running::{Ended, Running};
use crate::support::lastmove;

fn run(arguments: &str) -> Ended {
    Running::start(lastmove().args(arguments.split_whitespace())).end()
}

/// This command and all those under it, each with its help.
fn commands(path: &str) -> Vec<(String, String)> {
    let help = run(&format!("{path} --help")).exited(0).out;
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let entries = list.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = entries.filter_map(|line| line.split_whitespace().next()).filter(|&n| n != "help");
    let mut found: Vec<_> = names.flat_map(|name| commands(&format!("{path} {name}"))).collect();
    found.push((path.into(), help));
    found
}

#[test]
fn every_command_has_an_example_of_itself() {
    let commands = commands("");
    assert!(commands.iter().any(|(path, _)| path == " player reset-password"));
    for (path, help) in commands {
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("lastmove{path}")), "lastmove{path} has no example");
    }
}

#[test]
fn every_shell_gets_completions_of_every_command() {
    let commands = commands("");
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run(&format!("completions {shell}")).exited(0).printed("token-file");
        commands
            .iter()
            .fold(script, |script, (path, _)| script.printed(path.rsplit(' ').next().unwrap()));
    }
    run("completions dos").exited(2).said("bash");
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_commands_flags_and_values() {
    let script = run("completions bash").out;
    for (typed, offered) in [
        ("lastmove exa", "examine\n"),
        ("lastmove bot --tok", "--token-file\n"),
        ("lastmove bot --against h", "hard\n"),
    ] {
        let complete = format!(
            r#"{script}
            COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _lastmove lastmove "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, complete).unwrap();
        assert_eq!(Running::start(Command::new("bash").arg(file.path())).end().out, offered);
    }
}
