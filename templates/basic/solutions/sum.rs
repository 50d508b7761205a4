use std::io::{read_to_string, stdin};

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let values = input.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
    println!("{}", values.sum::<i64>());
}
