//! `train --from`, on labels in each form that people have them.

use crate::support::Workspace;

const KEPT: &str = "The starting model was written instead";

/// Model-written support questions: for each, its wordings.
fn classes() -> Vec<Vec<String>> {
    let lines = include_str!("../../questions/support.txt").lines().filter(|line| !line.is_empty());
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    lines.take(60).map(|line| line.split(" | ").map(quoted).collect()).collect()
}

fn assert_reviewed(summary: &str) {
    for measure in ["near neighbours", "behaviour suite:", "search: the right entry first"] {
        let row = summary.lines().find(|line| line.trim().starts_with(measure));
        assert_eq!(row.map(|row| row.matches('%').count()), Some(2), "{summary}");
    }
}

#[test]
fn labelled_pairs_adapt_a_built_in_model_with_no_download() {
    let space = Workspace::new(300);
    let (summary, log) = space.run("train --from shipped --data pairs.csv --out mine");
    assert!(summary.contains("before   after") && !summary.contains(KEPT), "{summary}");
    assert!(
        !log.contains("Downloading")
            && space.bytes("mine/model.safetensors") != shared::SHIPPED_MODEL
    );
    assert!(space.json("eval pairs.csv --model mine --json")["accuracy"].as_f64().unwrap() > 0.95);
}

#[test]
fn a_model_that_came_out_worse_gives_way_to_the_starting_one() {
    let space = Workspace::new(300);
    let flipped = space.text("pairs.csv").replace(",1\n", ",no\n").replace(",0\n", ",yes\n");
    space.write("flipped.csv", flipped);
    let (summary, _) = space.run("train --from open --data flipped.csv --out mine");
    assert!(summary.contains(KEPT), "{summary}");
    assert!(space.bytes("mine/model.safetensors") == shared::OPEN_MODEL);
}

#[test]
fn classes_and_links_are_trained_on() {
    let (mut named, mut linked) = ("text,class\n".to_owned(), "id,title,duplicate_of\n".to_owned());
    for (class, wordings) in classes().iter().enumerate() {
        for (place, wording) in wordings.iter().enumerate() {
            named += &format!("{wording},intent {class}\n");
            let link = if place == 0 { String::new() } else { format!("T-{class}0") };
            linked += &format!("T-{class}{place},{wording},{link}\n");
        }
    }
    let space = Workspace::new(0);
    for (name, file) in [("named.csv", named), ("linked.csv", linked)] {
        space.write(name, file);
        assert_reviewed(&space.run(&format!("train --from open --data {name} --epochs 1")).0);
    }
}

#[test]
fn duplicates_alone_do_not_make_a_duplicate_of_everything() {
    let space = Workspace::new(0);
    let rows = |end: &str| -> String {
        classes().iter().map(|same| format!("{},{}{end}\n", same[0], same[1])).collect()
    };
    space.write("alone.csv", format!("question1,question2\n{}", rows("")));
    space.write(
        "nearly.csv",
        format!("question1,question2,is_duplicate\n{}Why?,Where is Rome?,0\n", rows(",1")),
    );
    space.write("others.csv", "question1,question2,is_duplicate\nWhere is my order?,Can I pay by card?,0\nHow do I cancel my order?,How do I change my order?,0\n");
    for name in ["alone", "nearly"] {
        assert_reviewed(
            &space.run(&format!("train --from shipped --data {name}.csv --out {name}")).0,
        );
        assert_eq!(space.json(&format!("eval others.csv --model {name} --json"))["accuracy"], 1.0);
    }
    space.write("unnamed.csv", format!("question1,question2,gold\n{}", rows(",0")));
    space.fails("train --from shipped --data unnamed.csv", "is_duplicate");
}

#[test]
fn a_model_of_format_1_adapts() {
    let space = Workspace::new(100);
    space.write(
        "old.safetensors",
        include_bytes!("../../../shared/tests/fixtures/formats/full-1.safetensors"),
    );
    let (summary, _) =
        space.run("train --from old.safetensors --data pairs.csv --epochs 1 --out new");
    assert!(summary.contains("before   after"), "{summary}");
    assert_eq!(space.json("eval pairs.csv --model new --json")["pairs"], 100);
}
