//! Whole numbers as text, which gzips far smaller than a JSON list. `natural` and `signed` in the runtime read it.

/// JavaScript holds numbers up to this exactly, with room to fold them and to add two.
pub(super) const MOST_STEPS: f64 = (1u64 << 50) as f64;

/// 0, −1, 1, −2 and so on become 0, 1, 2, 3.
pub(super) fn folded(number: i64) -> u64 {
    number.unsigned_abs() * 2 - u64::from(number < 0)
}

/// A last digit from `]` to `~`, after any from `=` to `[`. None of those needs escaping in JSON or a script.
pub(super) fn digits(number: u64) -> String {
    let (mut reversed, mut rest) = (vec![b']' + (number % 34) as u8], number / 34);
    while rest > 0 {
        reversed.push(b'=' + ((rest - 1) % 31) as u8);
        rest = (rest - 1) / 31;
    }
    reversed.into_iter().rev().map(char::from).collect()
}
