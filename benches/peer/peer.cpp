// Times LLVM's option library, and then clopts through its C interface, on the lines of a file.
// benches/llvm.rs builds and runs it. Prints the nanoseconds per line of each.
#include <clopts.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>
#include <llvm/Option/Option.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

using llvm::opt::Option;
using llvm::opt::OptTable;

static const char *const OneDash[] = {"-", nullptr};
static const char *const TwoDashes[] = {"--", nullptr};
enum { Input = 1, Unknown = 2 };

#define ROW(prefixes, name, id, kind) \
    {prefixes, name, nullptr, nullptr, id, Option::kind##Class, 0, 0, 0, 0, nullptr, nullptr},
static const OptTable::Info Rows[] = {
    ROW(nullptr, "<input>", Input, Input) ROW(nullptr, "<unknown>", Unknown, Unknown)
#include "options.inc"
};

struct Table : OptTable {
    Table() : OptTable(Rows) {}
};

template <typename Work>
static void measure(const std::vector<std::string> &lines, int passes, Work accepts) {
    std::chrono::steady_clock::time_point start;
    // The first pass only warms the caches.
    for (int pass = -1; pass < passes; pass++) {
        if (pass == 0) start = std::chrono::steady_clock::now();
        for (const std::string &line : lines) {
            if (accepts(line)) continue;
            std::fprintf(stderr, "refused: %s\n", line.c_str());
            std::exit(1);
        }
    }
    std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    std::printf("%f\n", time.count() / passes / lines.size());
}

int main(int, char **argv) {
    std::ifstream file(argv[1]);
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    int passes = std::atoi(argv[2]);

    Table table;
    measure(lines, passes, [&](const std::string &line) {
        llvm::BumpPtrAllocator allocator;
        llvm::StringSaver saver(allocator);
        llvm::SmallVector<const char *, 64> words;
        llvm::cl::TokenizeGNUCommandLine(line, saver, words);
        unsigned missingIndex, missingCount;
        llvm::opt::InputArgList args = table.ParseArgs(words, missingIndex, missingCount);
        return missingCount == 0 && !args.hasArgNoClaim(Input, Unknown);
    });
    measure(lines, passes, [](const std::string &line) {
        clopts_result *result = clopts_parse(line.c_str(), nullptr);
        int argc;
        clopts_bucket(result, CLOPTS_BUCKET_FRONTEND, &argc);
        bool accepted = clopts_cl_error(result) == 0;
        clopts_free(result);
        return accepted;
    });
}
