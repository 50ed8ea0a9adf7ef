fn main() {
    clopts::codegen::Generator::new("tool.ron").run();
}
