//! Checking a solution's output without running it.

use crate::support::*;

fn check(server: &Server, problem: &str, output: &str) -> Value {
    let checked =
        server.post(&format!("/api/problems/{problem}/check"), &json!({"output": output}));
    assert_fits("CheckedOutput", &checked.json());
    checked.json()["mistake"].clone()
}

fn pairs(server: &Server, problem: &str) -> Vec<[u64; 2]> {
    let input = server.get(&format!("/api/problems/{problem}/input.txt"));
    let pair = |line: &str| line.split_once(' ').map(|(a, b)| [a, b].map(|n| n.parse().unwrap()));
    input.text().lines().filter_map(pair).filter(|&pair| pair != [0, 0]).collect()
}

#[test]
fn what_solve_prints_for_each_input_is_right() {
    let (server, file) = (Server::start(), tempfile::NamedTempFile::new().unwrap());
    let list = server.get("/api/problems").json();
    assert_eq!(list["problems"].as_array().unwrap().len(), 4);
    for problem in list["problems"].as_array().unwrap() {
        let name = problem["name"].as_str().unwrap();
        assert_eq!(pairs(&server, name).len(), problem["cases"]);
        std::fs::write(&file, server.get(&format!("/api/problems/{name}/input.txt")).text())
            .unwrap();
        let solved = lastmove().args(["solve", name]).arg(file.path()).output().unwrap();
        let output = String::from_utf8(solved.stdout).unwrap();
        assert!(output.starts_with(problem["sample_output"].as_str().unwrap()));
        assert_eq!(check(&server, name, &output.replace('\n', " \r\n")), json!(null));
        let pasted =
            format!("/usr/bin/python3 main.py\n{output}\nProcess finished with exit code 0");
        let other = check(&server, name, &pasted);
        assert_has(
            &other,
            json!({"kind": "format", "case": null, "got": "/usr/bin/python3 main.py"}),
        );
        assert!(other["reason"].as_str().unwrap().contains("terminal or editor"));
    }
    assert_eq!(server.get("/api/problems/poj1000/input.txt").status, 404);
}

#[test]
fn the_first_wrong_case_has_its_reason_and_its_board() {
    let server = Server::start();
    let cases = pairs(&server, "poj2348");
    let rounded = |&[a, b]: &[u64; 2]| match a == b || a.max(b) as f64 / a.min(b) as f64 > 1.618 {
        true => "Stan wins\n",
        false => "Ollie wins\n",
    };
    let mistake = check(&server, "poj2348", &cases.iter().map(rounded).collect::<String>());
    assert_has(
        &mistake,
        json!({"kind": "answer", "game": euclid(377, 233), "expected": "Ollie wins", "got": "Stan wins"}),
    );
    assert_eq!(cases[mistake["case"].as_u64().unwrap() as usize - 1], [377, 233]);
    assert!(mistake["reason"].as_str().unwrap().contains("golden ratio"));

    let parity = |(number, [beads, paint]): (u32, [u64; 2])| {
        format!(
            "Case #{number}: {}\n",
            if beads < paint || beads / paint % 2 == 1 { "aekdycoin" } else { "abcdxyzk" }
        )
    };
    let mistake = check(
        &server,
        "hdu3980",
        &(1..).zip(pairs(&server, "hdu3980")).map(parity).collect::<String>(),
    );
    assert_has(&mistake, json!({"kind": "answer", "numbers": [1, 2], "game": null}));
}
