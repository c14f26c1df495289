fn wins(a: u64, b: u64) -> bool {
    a == b || a / b > 1 || !wins(b, a - b)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for pair in numbers.chunks(2).take_while(|pair| pair[0] > 0) {
        let first = wins(pair[0].max(pair[1]), pair[0].min(pair[1]));
        println!("{}", if first { "win" } else { "lose" });
    }
}
