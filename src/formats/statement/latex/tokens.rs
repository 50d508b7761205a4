//! LaTeX as tokens, without its comments.

/// Environments whose lines are not LaTeX.
const VERBATIM: [&str; 5] = ["verbatim", "verbatim*", "Verbatim", "lstlisting", "comment"];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Command(String),
    Char(char),
    Open,
    Close,
    Space,
    Parameter(usize),
    /// Text in which no character is special.
    Literal(String),
}

pub fn command(name: &str) -> Token {
    Token::Command(name.to_owned())
}

fn with_literal(name: &str, text: &str) -> [Token; 4] {
    [command(name), Token::Open, Token::Literal(text.to_owned()), Token::Close]
}

pub fn tokenize(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let rest = &text[first.len_utf8()..];
        text = match first {
            '\\' => after_backslash(rest, &mut tokens),
            '%' => after_space(&rest[rest.find('\n').unwrap_or(rest.len())..], None, &mut tokens),
            ' ' | '\t' | '\n' => after_space(text, Some(Token::Space), &mut tokens),
            '#' if rest.starts_with(|c: char| c.is_ascii_digit()) => {
                tokens.push(Token::Parameter(usize::from(rest.as_bytes()[0] - b'0')));
                &rest[1..]
            }
            _ => {
                let brace = [('{', Token::Open), ('}', Token::Close)]
                    .into_iter()
                    .find(|own| own.0 == first);
                tokens.push(brace.map_or(Token::Char(first), |(_, token)| token));
                rest
            }
        };
    }
    tokens
}

/// An empty line ends a paragraph, and other white space is `usual`.
fn after_space<'t>(text: &'t str, usual: Option<Token>, tokens: &mut Vec<Token>) -> &'t str {
    let rest = text.trim_start_matches([' ', '\t', '\n']);
    let line_ends = text[..text.len() - rest.len()].matches('\n').count();
    tokens.extend(if line_ends > 1 { Some(command("par")) } else { usual });
    rest
}

fn after_backslash<'t>(text: &'t str, tokens: &mut Vec<Token>) -> &'t str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '@');
    let name = &text[..text.len() - rest.len()];
    if name.is_empty() {
        let (name, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
        tokens.push(command(if name.trim().is_empty() { " " } else { name }));
        return rest;
    }
    let braced = rest.strip_prefix('{').and_then(|inner| inner.split_once('}'));
    match (name, braced) {
        ("url" | "href", Some((address, rest))) if !address.starts_with('#') => {
            tokens.extend(with_literal(name, &address.replace('\\', "")));
            rest
        }
        ("begin", Some((environment, rest))) if VERBATIM.contains(&environment) => {
            let (body, rest) =
                rest.split_once(&format!("\\end{{{environment}}}")).unwrap_or((rest, ""));
            // The first line has only options.
            let lines = body.split_once('\n').map_or(body, |(_, lines)| lines);
            tokens.extend(
                with_literal("@code", lines).into_iter().filter(|_| environment != "comment"),
            );
            rest
        }
        ("verb" | "lstinline", _) => {
            let mut chars = rest.trim_start_matches('*').chars();
            let end = chars.next().map_or('}', |first| if first == '{' { '}' } else { first });
            let (code, rest) = chars.as_str().split_once(end).unwrap_or((chars.as_str(), ""));
            tokens.extend(with_literal("texttt", code));
            rest
        }
        _ => {
            tokens.push(command(name));
            after_space(rest, None, tokens)
        }
    }
}

/// The tokens as LaTeX again.
pub fn source(tokens: &[Token]) -> String {
    let text = |token: &Token| match token {
        Token::Command(name) if name.starts_with(char::is_alphabetic) => format!("\\{name} "),
        Token::Command(name) => format!("\\{name}"),
        Token::Char(c) => c.to_string(),
        Token::Open => "{".to_owned(),
        Token::Close => "}".to_owned(),
        Token::Space => " ".to_owned(),
        Token::Parameter(number) => format!("#{number}"),
        Token::Literal(text) => text.clone(),
    };
    tokens.iter().map(text).collect()
}
