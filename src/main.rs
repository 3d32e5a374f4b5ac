fn main() -> std::process::ExitCode {
    hlebox::cli::main()
}
