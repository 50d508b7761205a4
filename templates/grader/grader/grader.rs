mod rise;

fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let a: Vec<u32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
    println!("{}", rise::longest_rise(&a));
}
