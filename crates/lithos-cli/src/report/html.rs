//! The pieces that the page is made of.

use maud::{Markup, Render, html};

/// A row of a table, which starts with its heading.
pub fn row(heading: impl Render, cells: impl IntoIterator<Item = impl Render>) -> Markup {
    html! { tr { th scope="row" { (heading) } @for cell in cells { td { (cell) } } } }
}

pub fn table(
    headings: impl IntoIterator<Item = impl Render>,
    rows: impl IntoIterator<Item = Markup>,
) -> Markup {
    html! {
        div.scroll { table {
            thead { tr { @for heading in headings { th { (heading) } } } }
            @for row in rows { (row) "\n" }
        } }
    }
}

pub fn figure(title: &str, note: impl Render, content: Markup) -> Markup {
    html! { figure { figcaption { b { (title) } " " (note) } (content) } "\n" }
}
