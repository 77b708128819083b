use crate::support::{Files, read};

const HTML: &str = "<h2 id=a>Why?</h2>So.";
const MARKDOWN: &str = "## A\nSo.";

#[test]
fn links_count_from_the_index_or_from_the_base_url() {
    let files = Files::new(&[("site/help/faq.html", HTML), ("docs/help/faq.md", MARKDOWN)]);
    let cases = [
        ("site --out site/faq.index", "help/faq.html#a"),
        ("./site/ --out /home/me/site/help/faq.index", "faq.html#a"),
        ("site --out site/assets/search/faq.index", "../../help/faq.html#a"),
        ("site/help/faq.html --out site/help/faq.index", "faq.html#a"),
        ("/home/me/site/help/faq.html --out site/faq.index", "help/faq.html#a"),
        ("site/help --out site/assets/faq.index", "../help/faq.html#a"),
        ("site --out faq.index", "site/help/faq.html#a"),
        ("site --out /tmp/faq.index", "help/faq.html#a"),
        ("site --out -", "help/faq.html#a"),
        (
            "site --out x --base-url https://example.com/v2",
            "https://example.com/v2/help/faq.html#a",
        ),
        ("site/help/faq.html --out x --base-url /help/", "/help/faq.html#a"),
        ("docs --out docs/faq.index", "help/faq#a"),
        ("docs --out site/faq.index", "help/faq#a"),
        (
            "docs --out x --base-url https://github.com/o/r/blob/main/docs",
            "https://github.com/o/r/blob/main/docs/help/faq.md#a",
        ),
    ];
    let found = cases.map(|(arguments, _)| (arguments, files.urls(arguments).concat()));
    assert_eq!(found, cases.map(|(arguments, url)| (arguments, url.to_string())));

    let notices = files.index("site --out faq.index").unwrap().notices;
    assert!(notices.iter().any(|notice| notice.ends_with("give --base-url")), "{notices:?}");
    for base in ["example.com/docs", "javascript:alert(1)", "https://example.com/?page="] {
        let error = files.index(&format!("site --out x --base-url {base}")).unwrap_err();
        assert!(error.contains("is not a folder's address"), "{error}");
    }
}

#[test]
fn a_file_is_linked_where_it_is_published() {
    let with = |setting: &str| format!("---\n{setting}\n---\n{MARKDOWN}");
    let cases = [
        ("index.html", HTML.into(), "./#a"),
        ("a/index.html", HTML.into(), "a/#a"),
        ("C# 100%?.html", HTML.into(), "C%23%20100%25%3F.html#a"),
        ("mailto:é.html", HTML.into(), "mailto%3A%C3%A9.html#a"),
        ("a/README.md", MARKDOWN.into(), "a/#a"),
        ("a/_index.md", MARKDOWN.into(), "a/#a"),
        ("a/v1.2.mdx", MARKDOWN.into(), "a/v1.2#a"),
        ("a/b.md", with("slug: c"), "a/c#a"),
        ("a/b/index.md", with("slug: c"), "a/c#a"),
        ("a/b.md", with("slug: /"), "./#a"),
        ("a/b.md", with("permalink: /help/c/"), "help/c/#a"),
        ("a/b.md", with("url: https://elsewhere.example/"), "a/b#a"),
    ];
    for (name, page, url) in cases {
        let files = Files::new(&[(format!("site/{name}"), page)]);
        assert_eq!(files.urls("site --out site/faq.index"), [url], "{name}");
    }
}

#[test]
fn a_page_that_is_only_named_keeps_local_folders_out_of_its_links() {
    assert_eq!(read("help/faq.html", HTML), ["Why? | help/faq.html#a | So."]);
    assert_eq!(read("/home/ann/faq.html", HTML), ["Why? | faq.html#a | So."]);
    assert_eq!(read(r"C:\Users\ann\faq.md", MARKDOWN), ["A | faq#a | So."]);
    assert_eq!(
        read("https://example.com/faq.html", HTML),
        ["Why? | https://example.com/faq.html#a | So."]
    );
    assert_eq!(read("https://example.com/faq.md", MARKDOWN), ["A | | So."]);
}
