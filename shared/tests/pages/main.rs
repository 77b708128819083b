mod html;
mod links;
mod markdown;
mod random;
mod site;
mod support;
