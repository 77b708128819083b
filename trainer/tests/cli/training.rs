use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::Stdio,
};

use shared::Model;

use crate::support::Workspace;

const ARTICLE: &str = "train --recipe article --data pairs.csv --vectors vectors.txt";
const FULL: &str = "--data pairs.csv --teacher teacher --teacher-questions 1000 --width 12 --units 8 --score-units 16 --batch 32 --learning-rate 0.01";

#[test]
fn the_article_s_default_optimiser_overfits_32_pairs_and_saves_its_settings() {
    let space = Workspace::new(32);
    let (_, log) = space.run(&format!("{ARTICLE} --valid pairs.csv --epochs 300"));
    assert!(log.contains("on the CPU") && log.contains("Vector coverage: 15 of 15"), "{log}");
    assert_eq!(space.json("eval pairs.csv --model runs/1 --json")["accuracy"], 1.0);

    let model = Model::from_bytes(&space.bytes("runs/1/model.safetensors")).unwrap();
    let settings = &model.card().settings;
    let article = serde_json::json!({"optimiser": "adadelta", "learning_rate": 3.0, "rho": 0.95, "clip": 1.25, "batch": 64, "units": 50});
    article
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| assert_eq!(settings[name], *value, "{name}"));
    assert!(
        !settings.to_string().contains("pairs.csv"),
        "a published model must not name local files"
    );
    assert_eq!(space.text("runs/1/report.html").matches("<polyline").count(), 4);
}

#[test]
fn the_full_recipe_is_the_default_and_learns_the_task() {
    let space = Workspace::new(600);
    space.write_teacher();
    let (_, log) = space.run(FULL);
    assert!(log.contains("pretraining 6/6") && log.contains("of which 0 are cached"), "{log}");
    assert!(
        space.json("eval pairs.csv --model runs/1 --json")["accuracy"].as_f64().unwrap() > 0.95
    );

    let (_, log) = space.run(&format!("{FULL} --epochs 1 --ensemble runs/1 shipped"));
    assert!(!log.contains("of which 0 are cached") && log.contains("runs/2"), "{log}");
    space.run(&format!("{FULL} --features-only --out baseline"));
    assert!(space.json("eval pairs.csv --model baseline --json")["auc"].as_f64().unwrap() > 0.9);
}

#[test]
fn a_seed_reproduces_a_run_on_any_number_of_threads() {
    let space = Workspace::new(200);
    let model = |out: &str, flags: &str| {
        space.run(&format!("{ARTICLE} --epochs 2 --shards 2 --out {out} {flags}"));
        space.bytes(&format!("{out}/model.safetensors"))
    };
    let first = model("a", "--seed 5 --threads 1");
    assert!(first == model("b", "--seed 5 --threads 3") && first != model("c", "--seed 6"));
}

#[test]
fn a_killed_run_resumes_to_the_model_of_an_unbroken_one() {
    let space = Workspace::new(400);
    space.write_teacher();
    for (name, flags) in [("article", ARTICLE), ("full", FULL)] {
        space.run(&format!("{flags} --epochs 30 --out whole-{name}"));
        let mut child = space
            .command(&format!("{flags} --epochs 30 --out {name}"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        log.find(|line| line.as_ref().unwrap().starts_with("epoch 2/")).unwrap().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();

        space.fails(&format!("train --resume --out {name} --units 7"), "it cannot change now");
        assert!(
            space.run(&format!("train --resume --out {name}")).1.contains("Resuming after epoch")
        );
        assert!(
            space.bytes(&format!("{name}/model.safetensors"))
                == space.bytes(&format!("whole-{name}/model.safetensors"))
        );
    }
    space.write("vectors.txt", space.text("vectors.txt").replacen("0.", "5.", 1));
    space.fails(
        "train --resume --out article",
        "the word vectors or the starting model have changed",
    );
    space.write("pairs.csv", space.text("pairs.csv").replacen("ice", "snow", 1));
    space.fails("train --resume --out full", "the pairs have changed");
}

#[test]
fn offline_it_names_the_address_and_the_flag_for_a_local_copy() {
    let space = Workspace::new(40);
    // A proxy that hangs up stands in for having no network.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    std::thread::spawn(move || proxy.incoming().for_each(drop));
    for (flags, expected) in [
        ("", ["QQP-clean.zip", "--data FILE"]),
        ("--data pairs.csv", ["all-MiniLM-L6-v2/resolve", "--teacher DIR"]),
    ] {
        let mut command = space.command(flags);
        let output = command
            .env("ALL_PROXY", &address)
            .env_remove("NO_PROXY")
            .env_remove("no_proxy")
            .output()
            .unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        let error = log.lines().find(|line| line.starts_with("error: ")).unwrap();
        assert!(expected.iter().all(|part| error.contains(part)), "{log}");
    }
}

#[test]
fn a_loss_that_blows_up_stops_the_run_with_a_checkpoint_that_works() {
    let space = Workspace::new(400);
    space.fails(
        "--from shipped --data pairs.csv --learning-rate 100 --embedding-rate 1000 --out run",
        "The last checkpoint is intact",
    );
    assert!(
        space
            .run("--resume --out run --learning-rate 1e-7 --test pairs.csv")
            .0
            .contains("On the test pairs")
    );
}

#[test]
fn sick_gets_the_paper_s_three_measures() {
    let space = Workspace::new(100);
    let rated = space
        .text("pairs.csv")
        .replace(",1\n", ",4.8\n")
        .replace(",0\n", ",1.3\n")
        .replace(',', "\t");
    space.write(
        "pairs.csv",
        rated.replace(
            "question1\tquestion2\tis_duplicate",
            "sentence_A\tsentence_B\trelatedness_score",
        ),
    );
    assert!(space.run(&format!("{ARTICLE} --epochs 150")).0.contains("spearman"));
    let quality = space.json("eval pairs.csv --model runs/1 --json");
    assert!(
        quality["pearson"].as_f64().unwrap() > 0.8 && quality["mse"].as_f64().unwrap() < 1.5,
        "{quality}"
    );
}

#[test]
fn mistakes_stop_with_their_cause_and_spare_other_runs() {
    let space = Workspace::new(40);
    space.run(&format!("{ARTICLE} --epochs 1 --out done"));
    let model = space.bytes("done/model.safetensors");
    space.fails(&format!("{ARTICLE} --out done"), "already holds a run");
    assert!(model == space.bytes("done/model.safetensors"));

    space.fails("--from shipped", "--data");
    space.fails("--recipe article --data pairs.csv", "--vectors");
    space.fails("--data pairs.csv --from done", "needs a model of the full recipe");
    space.fails(&format!("{ARTICLE} --batch 0"), "--batch must be from 1");

    space.fails("train --resume --out nowhere", "no checkpoint");
    space.write("pairs.csv", "question1,question2,is_duplicate\na,b,1\n");
    space.fails(ARTICLE, "too few");
}
