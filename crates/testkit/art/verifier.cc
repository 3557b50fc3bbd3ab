// Has ART's own bytecode verifier judge every class of an app: verifier CORE.dex APP.dex...
//
// It prints a line for each class that a phone would refuse, and then the counts. Debian's android-libart comes with
// neither headers nor dex2oat, so this file declares the little that it calls. The layouts are those of ART 11 on x86-64.

#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

// These have ART's names and parameter types, so that they link to its symbols.
namespace art {

class CompilerCallbacks;
class DexFile;

namespace dex {
struct ClassDef;
}

namespace mirror {
class ClassLoader;
class DexCache;
}  // namespace mirror

// Points to a reference to a managed object, which is the object's address in 32 bits.
template <class T>
struct Handle {
  uint32_t* reference;
};

struct Locks {
  static void Init();
};

struct Thread {
  static thread_local Thread* self_tls_;
};

struct Runtime {
  using Options = std::vector<std::pair<std::string, const void*>>;
  static bool Create(const Options& options, bool ignore_unrecognized);
  static Runtime* instance_;
};

struct ClassLinker {
  mirror::DexCache* FindDexCache(Thread* self, const DexFile& file);
};

namespace verifier {

enum class FailureKind { kNoFailure, kAccessChecksFailure, kSoftFailure, kHardFailure };
enum class HardFailLogMode { kLogNone };

struct ClassVerifier {
  static FailureKind VerifyClass(Thread* self, const DexFile* file, Handle<mirror::DexCache> cache,
                                 Handle<mirror::ClassLoader> loader, const dex::ClassDef& definition,
                                 CompilerCallbacks* callbacks, bool allow_soft_failures, HardFailLogMode log_mode,
                                 uint32_t api_level, std::string* error);
};

}  // namespace verifier
}  // namespace art

namespace {

// Where fields lie, in bytes: first in ART's objects, then in a dex file's header.
constexpr size_t kRuntimeClassLinker = 496;
constexpr size_t kClassLinkerBootClassPath = 8;
constexpr size_t kDexFileBegin = 8;
constexpr size_t kHeaderClassDefsSize = 0x60;
constexpr size_t kHeaderClassDefsOff = 0x64;
constexpr size_t kClassDefBytes = 32;

template <class T>
const T& FieldAt(const void* object, size_t offset) {
  return *reinterpret_cast<const T*>(static_cast<const char*>(object) + offset);
}

// A runtime that is given compiler callbacks takes itself for dex2oat, and so runs no managed code. Each of these
// callbacks answers zero.
struct IdleCallbacks {
  using Method = intptr_t (*)();
  static constexpr int kCompileBootImage = 1;

  IdleCallbacks() { methods.fill([]() -> intptr_t { return 0; }); }

  const Method* vtable = methods.data();
  int mode = kCompileBootImage;
  std::array<Method, 32> methods;
};

// Ends without ART's shutdown, which needs a runtime that was started.
[[noreturn]] void Finish(int status) {
  std::cout.flush();
  std::_Exit(status);
}

[[noreturn]] void Fail(const char* problem) {
  std::cerr << problem << '\n';
  Finish(EXIT_FAILURE);
}

// The app goes on the boot class path, since a class loader would need Android's real core library.
art::ClassLinker* CreateRuntime(const std::vector<std::string>& paths) {
  static IdleCallbacks callbacks;
  std::string class_path = "-Xbootclasspath";
  for (const std::string& path : paths) class_path += ":" + path;

  art::Runtime::Options options = {{"compilercallbacks", &callbacks}, {"imageinstructionset", "x86_64"}};
  // There is no boot image to load, no signal to catch, and no thread to collect garbage or grow the heap on.
  for (const char* flag : {class_path.c_str(), "-Ximage:/no/boot.art", "-Xnoimage-dex2oat", "-Xno-sig-chain",
                           "-Xgc:nonconcurrent", "-XX:DisableHSpaceCompactForOOM", "-Xms512m", "-Xmx512m"}) {
    options.emplace_back(flag, nullptr);
  }
  art::Locks::Init();
  if (!art::Runtime::Create(options, false)) Fail("ART did not start");
  return FieldAt<art::ClassLinker*>(art::Runtime::instance_, kRuntimeClassLinker);
}

struct Counts {
  size_t classes = 0;
  size_t refused = 0;
};

void Verify(art::ClassLinker* linker, const art::DexFile* file, Counts* counts) {
  using namespace art::verifier;
  art::Thread* self = art::Thread::self_tls_;
  const char* header = FieldAt<const char*>(file, kDexFileBegin);
  const char* definitions = header + FieldAt<uint32_t>(header, kHeaderClassDefsOff);
  for (uint32_t index = 0; index < FieldAt<uint32_t>(header, kHeaderClassDefsSize); index++) {
    // The collector does not know of this reference, so it is looked up anew for each class.
    auto cache = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(linker->FindDexCache(self, *file)));
    uint32_t boot_loader = 0;
    const auto& definition = FieldAt<art::dex::ClassDef>(definitions, index * kClassDefBytes);
    std::string why;
    FailureKind failure = ClassVerifier::VerifyClass(self, file, {&cache}, {&boot_loader}, definition, nullptr, true,
                                                     HardFailLogMode::kLogNone, 0, &why);
    counts->classes++;
    if (failure == FailureKind::kHardFailure) {
      counts->refused++;
      std::cout << why << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> paths(argv + 1, argv + argc);
  art::ClassLinker* linker = CreateRuntime(paths);
  const auto& files = FieldAt<std::vector<const art::DexFile*>>(linker, kClassLinkerBootClassPath);
  if (files.size() != paths.size()) Fail("ART could not open every dex file");

  Counts counts;
  for (size_t index = 1; index < files.size(); index++) Verify(linker, files[index], &counts);
  std::cout << "classes: " << counts.classes << ", refused: " << counts.refused << '\n';
  Finish(EXIT_SUCCESS);
}
