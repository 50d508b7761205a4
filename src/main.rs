fn main() -> std::process::ExitCode {
    rinkside::main()
}
