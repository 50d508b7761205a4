// rustc -O grader.rs && ./grader < samples/sample.in
mod rise;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = text.split_whitespace().map(|word| word.parse().unwrap());
    println!("{}", rise::longest_rise(&numbers.skip(1).collect::<Vec<u32>>()));
}
