#include "ascendc/clang.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"
#include "toolchain/headers.h"
#include "toolchain/programs.h"

enum { OLDEST_LLVM = 17, NEWEST_LLVM = 40 };

extern const Resource device_headers[], host_headers[];

/* Our compiler lies beside the program or the library in a build folder, and in libexec/aivsim once
 * installed. Its name has the version of LLVM that it was built for. */
static bool find_lowering(int version, Path *path) {
    static const char *const places[] = {".", "..", "../libexec/aivsim", "../../libexec/aivsim"};
    Dl_info self = {0};
    dladdr(device_headers, &self);
    char own[PATH_MAX];
    bool in_library = self.dli_fname && strstr(self.dli_fname, "libaivsim.so");
    if (!realpath(in_library ? self.dli_fname : "/proc/self/exe", own))
        return false;
    for (int i = 0; i < COUNT_OF(places); i++) {
        ShortText name = text_short("%s/aivsim-compile-%d", places[i], version);
        if (program_find(path_in(path_folder(own).text, name.text).text, path))
            return true;
    }
    return false;
}

/* Bitcode is read only by the LLVM that wrote it, or a later one. */
static bool find_clang(int version, Path *path) {
    const char *named = getenv("AIVSIM_CLANG");
    if (named && *named)
        return program_find(named, path);
    if (program_find(text_short("clang++-%d", version).text, path))
        return true;
    char real[PATH_MAX];
    return program_find("clang++", path) && realpath(path->text, real) &&
           (text_has_suffix(real, text_short("clang-%d", version).text) ||
            strstr(real, text_short("llvm-%d/", version).text));
}

bool clang_open(Clang *clang, AivError *error) {
    int wanted = 0;
    for (int version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
        Path path;
        if (!find_lowering(version, &clang->lowering))
            continue;
        wanted = version;
        if (find_clang(version, &path)) {
            words_add(&clang->compiler, "%s", path.text);
            clang->linker = program_find("ld.gold", &path) ? "-fuse-ld=gold" : "-fuse-ld=ld";
            return headers_get(device_headers, &clang->device_headers, error) &&
                   headers_get(host_headers, &clang->host_headers, error);
        }
    }
    const char *named = getenv("AIVSIM_CLANG");
    if (wanted && named && *named)
        return aiv_refuse(error, "AIVSIM_CLANG names '%s', which is not a program", named);
    if (wanted)
        return aiv_refuse(error,
                          "Ascend C source needs Clang %d, and there is no clang++-%d on the PATH; "
                          "install the package clang-%d, or name the program in AIVSIM_CLANG",
                          wanted, wanted, wanted);
    return aiv_refuse(error,
                      "Ascend C source needs Clang and LLVM %d or later, and this aivsim was built "
                      "without them; `./dev run` installs them and builds again, or install the "
                      "packages clang-19 and llvm-19-dev and run CMake again",
                      OLDEST_LLVM);
}

static const char *root_of(const Clang *clang, const char *side) {
    return (strcmp(side, "host") == 0 ? &clang->host_headers : &clang->device_headers)->folder.text;
}

void clang_add_includes(const Clang *clang, const char *side, Words *includes) {
    const char *root = root_of(clang, side);
    WORDS_ADD(includes, path_in(root, side).text, path_in(root, "common").text, root);
}

bool clang_precompile(const Clang *clang, const char *side, const char *header, Words *flags,
                      Library *library, AivError *error) {
    Words includes = {0};
    clang_add_includes(clang, side, &includes);
    WORDS_ADD(flags, "-fpch-instantiate-templates");
    Path path = path_in(path_in(root_of(clang, side), side).text, header);
    LibrarySpec spec = {.kind = "header",
                        .subject = header,
                        .compiler = &clang->compiler,
                        .language = "c++-header",
                        .units = &(SourceUnit){path.text},
                        .unit_count = 1,
                        .includes = &includes,
                        .flags = flags,
                        .unlinked = true};
    bool built = library_build(&spec, library, error);
    words_free(&includes);
    /* The cache has checked the content of what it was made from, whatever the files' times are. */
    if (built)
        WORDS_ADD(flags, "-Xclang", "-fno-validate-pch", "-include-pch",
                  library_object(library, 0).text);
    return built;
}

void clang_close(Clang *clang) {
    words_free(&clang->compiler);
    cache_release(&clang->device_headers);
    cache_release(&clang->host_headers);
}
