//! The `degroot` command.

fn main() -> std::process::ExitCode {
    degroot::cli::run(std::env::args_os()).into()
}
