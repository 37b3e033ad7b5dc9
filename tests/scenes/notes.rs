//! Notes as people write them. pasted-notes.json has a step for each kind, with the right result in words.

use rand::RngExt;
use warpweft::density::seeded;
use warpweft::scene::markdown::{Definitions, Surroundings, has_fault, to_html};
use warpweft::scene::{Lecture, SavedLecture, SceneOrLecture};

pub fn html(text: &str) -> String {
    html_in(text, &Definitions::at_start(&[text]))
}

fn html_in(text: &str, definitions: &Definitions) -> String {
    let (has_step, value) = (&|name: &str| name == "2", &|name: &str| format!("[{name}]"));
    to_html(text, &Surroundings { has_step, value, definitions, pictures: &Default::default() })
}

pub fn lecture(text: &str) -> Lecture {
    match SceneOrLecture::open(text).unwrap() {
        SceneOrLecture::Lecture(saved) => saved.lecture,
        SceneOrLecture::Scene(_) => panic!("{text} is a scene"),
    }
}

/// What is left of HTML without its tags.
fn shown(html: &str) -> String {
    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, words)| words)).collect()
}

/// Checks that a text is understood, and how often its HTML holds each of these.
#[track_caller]
fn check(text: &str, counts: &[(&str, usize)]) -> String {
    let html = html(text);
    assert!(!has_fault(&html), "{text} gave {html}");
    for &(part, count) in counts {
        assert_eq!(html.matches(part).count(), count, "{part} in {html}");
    }
    shown(&html)
}

#[track_caller]
fn check_kind(kind: &str, counts: &[(&str, usize)]) -> String {
    let notes = lecture(include_str!("pasted-notes.json"));
    check(&notes.steps[notes.find(kind).unwrap()].text, counts)
}

const BLOCK: &str = "<math display=\"block\">";
const INLINE: &str = "<math>";
const DOLLAR: &str = "$";

#[test]
fn a_style_or_a_colour_ends_with_its_cell() {
    check_kind("style-eats-rows", &[(BLOCK, 3), ("<mtr>", 6), ("<mtd", 12)]);
}

#[test]
fn a_line_of_a_formula_is_no_heading_and_no_bullet() {
    check_kind("line-starts-in-formula", &[(BLOCK, 2), (">=<", 2), (">−<", 1), ("<h1", 0), ("<li>", 0)]);
}

#[test]
fn an_environment_needs_no_dollars() {
    check_kind("bare-environment", &[(BLOCK, 1), ("<em>", 0), (">det<", 2)]);
}

#[test]
fn double_dollars_within_a_sentence_are_inline() {
    check_kind("inline-double-dollars", &[(INLINE, 3), (BLOCK, 0), ("<p>", 1)]);
}

#[test]
fn a_split_has_aligned_rows() {
    check_kind("split", &[(BLOCK, 1), ("<mtr>", 2), ("<mtd", 4)]);
}

#[test]
fn words_in_a_formula_may_hold_a_formula() {
    check_kind("math-in-text", &[(BLOCK, 2), ("<mi>c</mi>", 3), ("<mi>ϕ</mi>", 1), (DOLLAR, 0)]);
    check(r"So $a \text{ if $b$ holds}$ too.", &[(INLINE, 1), ("<mi>b</mi>", 1)]);
}

#[test]
fn a_table_has_its_columns() {
    check_kind("table", &[("<th>", 2), ("<td>", 4), (INLINE, 2)]);
    check("| a | b |\n|-|-|\n| $|x|$ | 1 |", &[("<td>", 2), (INLINE, 1)]);
}

#[test]
fn fences_hold_formulas_and_hints() {
    check_kind("fenced-math", &[(BLOCK, 2), ("<blockquote>", 1), (INLINE, 1), ("<strong>", 1), ("<pre>", 0)]);
}

#[test]
fn quartos_marks_are_not_on_show() {
    let words = check_kind("quarto-marks", &[("<blockquote>", 1), (BLOCK, 1), ("<sup>1</sup>", 2)]);
    assert!(words.contains("See (1).") && ![":::", "eq-map", "[^"].iter().any(|mark| words.contains(mark)));
}

#[test]
fn a_comment_is_not_shown() {
    assert_eq!(check_kind("comment", &[("Answer", 0)]).trim(), "Find the determinant.");
    check("It is $5 <!-- secret, 3$ -->\n\n::: {.notes}\nsecret\n:::", &[("secret", 0)]);
    check("`<!-- a -->`\n\n```\n<!-- a -->\n```", &[("-- a --", 2)]);
}

#[test]
fn liquids_tags_hold_a_formula() {
    check_kind("liquid-math", &[(BLOCK, 1), ("<msub>", 4)]);
}

#[test]
fn brackets_hold_formulas() {
    check_kind("brackets", &[(INLINE, 1), (BLOCK, 1)]);
}

#[test]
fn a_formula_may_have_spaces_and_breaks() {
    check_kind("spaces-and-breaks", &[(INLINE, 1), ("<mtr>", 2)]);
    check("It costs 5 $ or 6 $ in all, or \\$7.", &[(INLINE, 0)]);
}

#[test]
fn equations_are_numbered_and_referred_to() {
    assert!(check_kind("numbers", &[(">(1)<", 2), (">(2)<", 1)]).contains("See (1)"));
    let rows = r"\begin{align} a &= 1 \\[2pt] b &= 2 \nonumber \\ c &= 3 \tag{*} \\ d &= 4 \\ \end{align}";
    assert_eq!(check(rows, &[]).trim(), "a=1(1)b=2c=3(*)d=4(2)");
    assert_eq!(check(r"\begin{multline} a \\ b \end{multline}", &[]).trim(), "ab(1)");
    assert_eq!(check(r"\begin{eqnarray*} a &=& b \end{eqnarray*}", &[]).trim(), "a=b");
}

#[test]
fn common_commands_are_understood() {
    check_kind("commands", &[(INLINE, 6), ("𝐯", 1), ("class=\"boxed\"", 1), (">(3)<", 1)]);
}

#[test]
fn macros_are_defined_in_every_usual_way() {
    for (definition, used, meaning) in [
        (r"\newcommand{\n}[1]{\lVert #1 \rVert}", r"\n{x}^2", r"\lVert x \rVert^2"),
        (r"\newcommand\p[2][x]{#1+#2}", r"\p{a} \p[b]c", "x+a b+c"),
        (r"\def\v{\mathbf v}", r"x^\v \hat\v", r"x^{\mathbf v} \hat{\mathbf v}"),
        (r"\def\f#1#2{\frac{#2}{#1}}", r"\f ab", r"\frac{b}{a}"),
        (r"\DeclareMathOperator*{\amin}{amin}", r"\amin_x", r"\operatorname*{amin}_x"),
        (r"\let\eps\epsilon \renewcommand{\vec}{\mathbf}", r"\eps\vec x", r"\epsilon\mathbf x"),
    ] {
        let wanted = html(&format!("${meaning}$"));
        assert!(!has_fault(&wanted), "{wanted}");
        assert_eq!(html(&format!("{definition}\n\n${used}$")), wanted);
        assert_eq!(html(&format!("$${definition}$$\n\n${used}$")), wanted);
    }
}

#[test]
fn macros_and_numbers_hold_for_the_whole_lecture_and_for_its_slides() {
    let whole = lecture(
        "# T\n\\newcommand{\\z}{\\zeta}\n## A\n\\begin{equation}\\z = \\eqref{b}\\end{equation}\n\
         ## B\n$$\\z \\label{b}$$\n\n$\\renewcommand{\\z}{\\xi}$\n## C\n$\\z$, by \\eqref{b}",
    );
    for (index, wanted) in ["ζ=(2)(1)", "ζ(2)", "ξ, by (2)"].into_iter().enumerate() {
        let slide = lecture(&SavedLecture::from(whole.clone()).slide(index).to_json());
        for definitions in [whole.definitions_at(index), slide.definitions_at(0)] {
            assert_eq!(shown(&html_in(&whole.steps[index].text, &definitions)).trim(), wanted);
        }
    }
}

#[test]
fn formulas_stand_in_quotations_and_lists() {
    check("> $$\n> a\n> - b\n> $$", &[(BLOCK, 1), ("&gt;", 0), ("<blockquote>", 1)]);
    check("- a\n\n  $$\n  b\n  $$\n- **$c$**", &[(BLOCK, 1), ("<li>", 2), ("<strong><math>", 1)]);
    check("a\n\n    $$b$$\n\n> [!NOTE]\n> c", &[(BLOCK, 1), ("<pre>", 0), ("NOTE]", 0)]);
}

#[test]
fn what_is_not_understood_is_shown_as_typed_with_the_cause() {
    for (typed, cause) in [
        (r"\(a_1 \frob b_2\)", "Unknown command"),
        (r"$\def\a{\a\a}\a$", "never ends"),
        (r"$\def\a#1{\a{#1#1}}\a x$", "never ends"),
        (r"$\frac{a \\ b}{c}$", "must stand in an environment"),
        (r"$$a^\\ b$$", "A row ends"),
        (r"\eqref{none}", "No equation has the label"),
        (r"\begin{itemize}", "Only environments"),
        ("::: {.columns}", "only callouts"),
        ("{% include a_b_c %}", "template"),
        ("<!--", "not closed"),
        ("$$", "not closed"),
        (&format!("${} x$", r"\sqrt".repeat(300)), "200 commands"),
        (&format!("{} a", ">".repeat(100)), "30 deep"),
    ] {
        let html = html(typed);
        assert!(html.contains(&warpweft::scene::escape_markup(typed)) && html.contains(cause), "{html}");
    }
}

#[test]
fn no_mixture_of_marks_makes_a_tag_or_shows_a_comment_to_the_class() {
    let marks = r"$ $$ \( \) \[ \] { } & \\ \begin{align} \end{align} \begin{cases} \end{cases} \text{ \tag{ \label{
        \eqref{ \def\a \a #1 \newcommand [ ] \color{red} \left( \right) \operatorname{ <img> <!-- --> ::: :::{note} ```
        ` é ^ _ % > | [^a] [^a]: @eq-a {#eq-a} {% %} ## # ![ ](  \ x ```warpweft ```math :::notes";
    let marks = Vec::from_iter(marks.split_whitespace().chain([
        "\n",
        "\n",
        "\n",
        "\n\n",
        " ",
        " ",
        "\u{e000}0\u{e001}",
    ]));
    let mut random = seeded(3);
    for _ in 0..20_000 {
        let count = random.random_range(1..14);
        let text: String = (0..count).map(|_| marks[random.random_range(0..marks.len())]).collect();
        for text in [format!("$${text}$$"), format!("<!-- secret -->{text}"), text] {
            let html = html(&text);
            assert!(!html.contains("<img") && !html.contains("secret"), "{text} gave {html}");
        }
    }
}
