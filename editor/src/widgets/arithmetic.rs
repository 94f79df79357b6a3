//! The sums that a number field takes.

/// Bounds the recursion, which is one level for each bracket or sign.
const LONGEST_TEXT: usize = 200;

/// The value of numbers joined by `+ - * /` and brackets. Text that starts with `*`, `/`, `+=`, `-=`, `*=` or `/=`
/// works on `current`.
pub fn evaluate(text: &str, current: f64) -> Option<f64> {
    let plain = |letter| match letter {
        '−' => '-',
        '×' => '*',
        '÷' => '/',
        ',' => '.',
        other => other,
    };
    let text: String = text.chars().filter(|letter| !letter.is_whitespace()).map(plain).collect();
    let text = match text.split_at_checked(1) {
        Some((sign @ ("+" | "-" | "*" | "/"), rest)) if rest.starts_with('=') => {
            format!("({current}){sign}({})", rest.trim_start_matches('='))
        }
        Some(("*" | "/", _)) => format!("({current}){text}"),
        _ => text,
    };
    let mut reader = Reader(Some(text.as_str()).filter(|text| text.len() <= LONGEST_TEXT)?);
    reader.sum().filter(|value| reader.0.is_empty() && value.is_finite())
}

/// The text that is left to read.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn take(&mut self, signs: &[char]) -> Option<char> {
        let sign = self.0.chars().next()?;
        self.0 = self.0.strip_prefix(signs)?;
        Some(sign)
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        while let Some(sign) = self.take(&['+', '-']) {
            value += if sign == '+' { self.product()? } else { -self.product()? };
        }
        Some(value)
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.factor()?;
        while let Some(sign) = self.take(&['*', '/']) {
            value = if sign == '*' { value * self.factor()? } else { value / self.factor()? };
        }
        Some(value)
    }

    fn factor(&mut self) -> Option<f64> {
        match self.take(&['+', '-', '(']) {
            Some('+') => self.factor(),
            Some('-') => Some(-self.factor()?),
            Some(_) => self.sum().filter(|_| self.take(&[')']).is_some()),
            None => {
                let rest = self.0.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
                std::mem::replace(&mut self.0, rest).strip_suffix(rest)?.parse().ok()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn sums_follow_the_usual_rules() {
        let cases = [("2 + 3*4", 14.0), ("-(2+3) / 2", -2.5), ("8-2-1", 5.0), ("1,5×−2", -3.0), ("-5", -5.0)];
        let relative = [("*2", -20.0), ("/4+1", -1.5), ("+=5", -5.0), ("-= 1+2", -13.0)];
        for (text, value) in cases.into_iter().chain(relative) {
            assert_eq!(evaluate(text, -10.0), Some(value), "{text}");
        }
    }

    #[test]
    fn anything_else_has_no_value() {
        for text in ["", "2+", "(2", "2)", "1/0", "abc", "1.2.3", "五", &"(".repeat(100_000)] {
            assert_eq!(evaluate(text, 1.0), None, "{text}");
        }
    }
}
