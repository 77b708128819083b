use shared::table::{Choice, Questions, TableError};

pub fn columns(names: &[&str]) -> Choice {
    Choice { columns: names.iter().map(|&name| name.into()).collect(), ..Choice::default() }
}

pub fn read_with(
    name: &str,
    file: impl AsRef<[u8]>,
    choice: &Choice,
) -> Result<Questions, TableError> {
    let mut questions = Questions::default();
    questions.add(name, file.as_ref(), choice).map(|()| questions)
}

#[track_caller]
pub fn read(name: &str, file: impl AsRef<[u8]>) -> Questions {
    read_with(name, file, &Choice::default()).unwrap()
}

#[track_caller]
pub fn refusal(name: &str, file: impl AsRef<[u8]>) -> TableError {
    match read_with(name, file, &Choice::default()) {
        Ok(questions) => panic!("{name} was read as {:?}", texts(&questions)),
        Err(error) => error,
    }
}

pub fn texts(questions: &Questions) -> Vec<&str> {
    questions.rows().map(|row| row.question()).collect()
}

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Reports every file that does not give these two questions, which stand in it as `{0}` and `{1}`.
#[track_caller]
pub fn check_questions(name: &str, expected: &[&str], files: &[&str]) {
    let failure = |file: &&str| {
        let file = file.replace("{0}", expected[0]).replace("{1}", expected[1]);
        let found = read_with(name, &file, &Choice::default());
        let found = found.as_ref().map(texts);
        (!found.as_ref().is_ok_and(|found| found == expected))
            .then(|| format!("{file}\n  gave {found:?}"))
    };
    let failures: Vec<String> = files.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
