//! The few things that the pages need of the browser itself.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Blob, ClipboardEvent, File, FileList, HtmlAnchorElement, HtmlInputElement, Url};

/// The address's fragment, without its `#`.
pub fn fragment() -> String {
    location().hash().unwrap_or_default().trim_start_matches('#').into()
}

pub fn text_file(name: &str, text: &str) -> Option<File> {
    File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), name).ok()
}

pub fn files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect()
}

/// Empties the input, so that choosing the same file again counts as a change.
pub fn take_chosen_files(event: &web_sys::Event) -> Vec<File> {
    let input: HtmlInputElement = event_target(event);
    let chosen = files(input.files());
    input.set_value("");
    chosen
}

/// Takes a paste of over `bytes` away from its text box, which would freeze laying it out.
pub fn take_long_paste(event: &ClipboardEvent, bytes: usize) -> Option<String> {
    let text = event.clipboard_data()?.get_data("text/plain").ok()?;
    (text.len() > bytes).then(|| event.prevent_default()).map(|()| text)
}

pub fn download(name: &str, contents: &Blob) -> Option<()> {
    let link: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    let address = Url::create_object_url_with_blob(contents).ok()?;
    link.set_href(&address);
    link.set_download(name);
    link.click();
    // Later, since a browser may not have begun to read it yet.
    set_timeout(
        move || Url::revoke_object_url(&address).unwrap_or_default(),
        std::time::Duration::from_secs(60),
    );
    Some(())
}

/// Only a whole web address becomes a link: `javascript:` would run.
pub fn link_target(address: &str) -> Option<String> {
    let url = Url::new(address).ok()?;
    matches!(url.protocol().as_str(), "http:" | "https:").then(|| url.href())
}
