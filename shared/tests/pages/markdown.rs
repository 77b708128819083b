use crate::support::{check, read};

/// The anchors are those of github-slugger 2.0.0.
#[test]
fn a_heading_is_whole_and_has_githubs_anchor() {
    let headings = [
        ("What is ${HOME}", "what-is-home"),
        ("⚙️ Set-up", "\u{fe0f}-set-up"),
        ("C++ & C# - why?", "c--c---why"),
        ("Où est mon reçu ?", "où-est-mon-reçu-"),
        ("Is x² a_b ٣?", "is-x-a_b-٣"),
        ("हिन्दी में", "हिन्दी-में"),
        ("Use {name} or {a, b}", "use-name-or-a-b"),
        ("What is ${#list}", "what-is-list"),
    ];
    for (heading, anchor) in headings {
        assert_eq!(
            read("p.md", &format!("## {heading}\nx")),
            [format!("{heading} | p#{anchor} | x")]
        );
    }
    check(
        "p.md",
        &[
            ("## Is `C++` *fast*?\nYes,\nvery.", &["Is C++ fast? | p#is-c-fast | Yes, very."]),
            ("## A 1\nx\n## A\ny\n## A\nz", &["A 1 | p#a-1 | x", "A | p#a | y", "A | p#a-2 | z"]),
            ("## Why? {#own}\n## How? {: .wide #x }", &["Why? | p#own |", "How? | p#x |"]),
            ("<a id=old></a>\n\n## Why?", &["Why? | p#old |"]),
            ("## Why?\n```sh\n# How?\n```", &["Why? | p#why | # How?"]),
        ],
    );
}

#[test]
fn front_matter_gives_the_title() {
    let expected: &[&str] = &["Where is it? | p | Use the link."];
    check(
        "p.md",
        &[
            ("---\ntitle: Where is it?\n---\n\nUse the link.", expected),
            (
                "\u{feff}---\r\nmenu:\r\n  title: No\r\ntitle: >\r\n  Where is\r\n  it?\r\n---\r\nUse the link.",
                expected,
            ),
            ("+++\ndate = 2024-01-02\ntitle = 'Where is it?'\n+++\nUse the link.", expected),
            ("---\ntitle: \"Where is it?\"\ndescription: Use the link.\n---", expected),
            ("---\ntitle: Why?\n---\n# Why?\nSo.", &["Why? | p#why | So."]),
            (
                "---\n\n## Why?\nSo: yes.\n\n---\n## How?",
                &["Why? | p#why | So: yes.", "How? | p#how |"],
            ),
        ],
    );
    assert!(
        read("p.md", "---\nid: 1\ntitle: a: b\n---")[0].starts_with("line 3: the front matter")
    );
}

#[test]
fn lines_in_bold_are_questions() {
    let both: &[&str] = &["Where is it? | | Soon", "Can I pay? | | Yes"];
    check(
        "p.md",
        &[
            ("# FAQ\n\n**Where is it?**\n\nSoon\n\n**Can I pay?**\n\nYes", both),
            ("**Where is it?**\nSoon\n__Can I pay__?\nYes", both),
            ("- **Where is it?** Soon\n- **Can I pay?** Yes", both),
            ("**Q: Where is it?**\nA: Soon\n\n**Q:** Can I pay?\n**A:** Yes", both),
            (
                "??? question \"Where is it?\"\n    Soon\n\n???+ note \"Can I pay?\"\n\n    Yes",
                both,
            ),
            ("Q1. Where is it?\n\nSoon\n\nQ2: Can I pay?\n\nYes", both),
            ("Q: Where is it?\nA: Soon\nQ: Can I pay?\nA: Yes", both),
            (
                "# FAQ\n**It is late**\n\nWait\n\n**It broke**\n\nWrite",
                &["It is late | | Wait", "It broke | | Write"],
            ),
            (
                "## Why?\n**Do not wait.**\n\nAsk **why?** now",
                &["Why? | p#why | Do not wait. Ask why? now"],
            ),
            ("- **[Why?](#why)**\n\n## Why?\nSo.", &["Why? | p#why | So."]),
        ],
    );
}

#[test]
fn comments_and_scripts_are_not_text() {
    let page = "import A from './a'\n\n## Why? {/* #own */}\n{/* PRIVATE\n\n## No? */}So <!-- PRIVATE -->\
                {% comment %}PRIVATE{% endcomment %}it is.\n\nexport const a = 1";
    assert_eq!(read("p.mdx", page), ["Why? | p#own | So it is."]);
}
