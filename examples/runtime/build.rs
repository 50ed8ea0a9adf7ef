fn main() {
    clopts::codegen::Generator::standard().pick("-U").extend("runtime.ron").run();
}
