use crate::support::{Files, lines};

const INDEX: &str = "site --out site/faq.index";

/// Each page is titled with its own path.
fn site(paths: &[&str]) -> Files {
    let page = |path: &&str| (format!("site/{path}"), format!("<h1>Page {path}</h1>Text"));
    Files::new(&paths.iter().map(page).collect::<Vec<_>>())
}

#[test]
fn pages_come_in_the_order_of_their_paths() {
    let files = site(&["b.html", "a/z.HTM", "a.md", "style.css", "a/b/c.html"]);
    assert_eq!(files.urls(INDEX), ["a", "a/b/c.html", "a/z.HTM", "b.html"]);
    assert!(files.index(INDEX).unwrap().is_site);
    assert!(!files.index("site/b.html --out x").unwrap().is_site);
}

#[test]
fn what_is_not_published_is_left_out_and_counted() {
    let secret = "\n# PRIVATE\nText";
    let marked = |setting: &str| format!("---\n{setting}\n---{secret}");
    let files = Files::new(&[
        ("site/faq/index.html", "<h1>Returns</h1>Text".into()),
        ("site/kept.md", "---\ndraft: false\ntitle: On noindex\n---\nText".into()),
        ("site/a.md", marked("draft: true")),
        ("site/b.md", marked("published: no # for now")),
        ("site/c.md", marked("search:\n  exclude: true")),
        ("site/d.md", marked("head:\n- - meta\n  - {name: robots, content: noindex}")),
        ("site/e.md", format!("+++\ndraft = true\n+++{secret}")),
        ("site/f.html", "<meta content='NoIndex,follow' name=ROBOTS><h1>PRIVATE</h1>".into()),
        ("site/g.md", marked("title: a: b\ndraft: true")),
        ("site/_drafts/h.md", secret.into()),
        ("site/drafts/i.md", secret.into()),
        ("site/404.html", "<h1>PRIVATE</h1>".into()),
        ("site/.git/j.md", secret.into()),
        ("site/node_modules/k/README.md", secret.into()),
        ("site/faq.md", secret.into()),
        ("site/blank.html", "<p>Hello".into()),
        (
            "site/moved.html",
            "<meta http-equiv=refresh content='0; url=faq/'><h1>PRIVATE</h1>".into(),
        ),
    ]);
    let pages = files.index(INDEX).unwrap();
    assert_eq!(lines(&pages.entries), ["Returns | faq/ | Text", "On noindex | kept | Text"]);
    assert_eq!(
        pages.notices[..5],
        [
            "took 2 entries from 2 page(s)",
            "left out 3 page(s) named as drafts, partials or error pages: 404.html and others",
            "left out 6 page(s) marked as a draft or noindex: a.md and others",
            "left out 1 page(s) of Markdown whose HTML is there too: faq.md",
            "left out 2 page(s) with no title, headings or questions to take: blank.html and others",
        ]
    );
    assert!(pages.notices[5].starts_with("left out g.md: line 2: the front matter cannot be read"));
    assert_eq!(files.urls("site/a.md site/blank.html --out site/x"), ["a#private"]);
}

#[test]
fn exclude_matches_as_a_gitignore_does() {
    let files = site(&["a.html", "blog/b.html", "blog/old/c.html", "docs/blog/a.html"]);
    let cases: [(&str, &[&str]); 8] = [
        ("blog", &["a.html"]),
        ("a.*", &["blog/b.html", "blog/old/c.html"]),
        ("/blog/", &["a.html", "docs/blog/a.html"]),
        ("blog/**", &["a.html", "docs/blog/a.html"]),
        ("blog/*", &["a.html", "docs/blog/a.html"]),
        ("site/blog", &["a.html", "docs/blog/a.html"]),
        ("*/b.html --exclude **/old/**", &["a.html", "docs/blog/a.html"]),
        ("blog/*.html", &["a.html", "blog/old/c.html", "docs/blog/a.html"]),
    ];
    for (pattern, urls) in cases {
        assert_eq!(files.urls(&format!("{INDEX} --exclude {pattern}")), urls, "{pattern}");
    }
    let notices = files.index(&format!("{INDEX} --exclude blgo")).unwrap().notices;
    assert!(notices.contains(&"--exclude blgo matches no page".into()));
}

#[test]
fn mistakes_are_errors_that_name_their_cause() {
    let files = Files::new(&[
        ("site/a.html", &b"<h1>A</h1>x"[..]),
        ("site/b.html", b"<h1>B</h1>\n\xe9"),
        ("bare/style.css", b""),
    ]);
    let cases = [
        (
            "bare --out x",
            "there are no questions to index (bare: there is no HTML or Markdown in it",
        ),
        ("site --out x --exclude *.html", "left out 2 page(s) that --exclude names"),
        ("site --out x --exclude [a", "--exclude [a is not a pattern"),
        ("site --out x --exclude site/b.html site/a.html", "site/a.html: it is in site/"),
        ("site/b.html --out x", "site/b.html: line 2: this is not UTF-8"),
        ("site/c.html --out x", "site/c.html: no such file"),
        ("faq.csv --out x --base-url /", "--base-url is for pages"),
    ];
    for (arguments, message) in cases {
        let error = files.index(arguments).unwrap_err();
        assert!(error.contains(message), "{arguments}: {error}");
    }
}

#[test]
fn what_every_page_repeats_is_left_out() {
    let page = |name: &str| {
        let html = format!(
            "<title>{name} - Shop</title>On {name}.<h2 id=m>Further information</h2>See {name}.\
             <h2 id=n>Sign up for our weekly letter</h2>Do.<h2><a href=Cats.html>Cats</a></h2>Read on."
        );
        (format!("site/{name}.html"), html)
    };
    let pages = Files::new(&["Cats", "Dogs", "Fish"].map(page)).index(INDEX).unwrap();
    let expected =
        |name| format!("{name} | {name}.html | On {name}. Further information See {name}.");
    assert_eq!(lines(&pages.entries), ["Cats", "Dogs", "Fish"].map(expected));
}

#[test]
fn versions_of_a_page_give_what_they_share_once() {
    let page = |(folder, answer)| {
        let html =
            format!("<h1>Set-up</h1>Text<h2 id=a>Install</h2>Run it.<h2 id=b>Ports</h2>{answer}");
        (format!("site/{folder}set-up/index.html"), html)
    };
    let files = Files::new(&[("1.0/", 80), ("2.0/", 443), ("", 443)].map(page));
    assert_eq!(files.urls(INDEX), ["1.0/set-up/#b", "set-up/", "set-up/#a", "set-up/#b"]);
}
