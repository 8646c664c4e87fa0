#include "driver/Process.h"

#include "driver/System.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::array stopSignals{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                 SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE};

/// The signals as the caller left them, which is how other programs get them too.
struct Inherited {
  sigset_t blocked{};
  sigset_t heeded{}; ///< Those that are not ignored.

  Inherited() noexcept {
    sigprocmask(SIG_BLOCK, nullptr, &blocked);
    sigemptyset(&heeded);
    for (int signal = 1; signal < NSIG; ++signal)
      if (struct sigaction action{};
          sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset(&heeded, signal);
  }
};
const Inherited inherited;

sigset_t awaitedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (const int signal : stopSignals)
    if (sigismember(&inherited.heeded, signal) == 1)
      sigaddset(&signals, signal);
  return signals;
}

/// A file that has no name, so that no signal can leave it behind.
class Buffer {
public:
  Buffer() = default;
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() {
    if (descriptor_ >= 0)
      close(descriptor_);
  }

  llvm::Error create(llvm::StringRef text = "") {
    const HeldSignals held;
    std::string path;
    if (llvm::Error error = createTemporary().moveInto(path))
      return error;
    std::error_code error =
        fs::openFileForReadWrite(path, descriptor_, fs::CD_OpenExisting, fs::OF_None);
    std::ignore = fs::remove(path);
    if (error)
      return cannot("open", path, error);
    llvm::raw_fd_ostream out(descriptor_, /*shouldClose=*/false);
    error = print(out, text);
    lseek(descriptor_, 0, SEEK_SET);
    return cannot("write", path, error);
  }

  llvm::Expected<std::string> read() const {
    llvm::SmallString<0> text;
    lseek(descriptor_, 0, SEEK_SET);
    if (llvm::Error error = fs::readNativeFileToEOF(descriptor_, text))
      return error;
    return text.str().str();
  }

  int descriptor() const { return descriptor_; }

private:
  int descriptor_ = -1;
};

Termination await(pid_t process) {
  const sigset_t signals = awaitedSignals();
  Termination termination;
  int result = 0;
  while (waitpid(process, &result, WNOHANG) == 0)
    if (int signal = 0; sigwait(&signals, &signal) == 0 && signal != SIGCHLD) {
      kill(process, signal);
      termination.forwarded = signal;
    }
  if (WIFSIGNALED(result))
    termination.signal = WTERMSIG(result);
  else
    termination.status = WEXITSTATUS(result);
  return termination;
}

/// `streams` are its standard ones, in order; -1 leaves it decoro's.
llvm::Expected<Termination> spawn(llvm::ArrayRef<std::string> words, char *const *environment,
                                  llvm::ArrayRef<int> streams) {
  auto arguments = llvm::map_to_vector(
      words, [](const std::string &word) { return const_cast<char *>(word.c_str()); });
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto [stream, descriptor] : llvm::enumerate(streams))
    if (descriptor >= 0)
      posix_spawn_file_actions_adddup2(&actions, descriptor, static_cast<int>(stream));
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &inherited.blocked);
  posix_spawnattr_setsigdefault(&attributes, &inherited.heeded);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const HeldSignals held;
  pid_t process = 0;
  const int error = posix_spawnp(&process, arguments.front(), &actions, &attributes,
                                 arguments.data(), environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    return cannot("run", words.front(), {error, std::generic_category()});
  return await(process);
}

/// A question gets an answer in English, and writes no depfile.
std::vector<char *> questionEnvironment() {
  std::vector<char *> environment{const_cast<char *>("LC_ALL=C")};
  for (char *const *variable = environ; *variable != nullptr; ++variable)
    if (const llvm::StringRef name = llvm::StringRef(*variable).split('=').first;
        name != "LC_ALL" && !llvm::is_contained(depfileVariables, name))
      environment.push_back(*variable);
  environment.push_back(nullptr);
  return environment;
}

} // namespace

void settleSignals() {
  for (const int signal : stopSignals)
    if (sigismember(&inherited.heeded, signal) != 1)
      std::signal(signal, SIG_IGN);
    else if (signal == SIGQUIT || signal == SIGUSR1)
      std::signal(signal, SIG_DFL);
  std::signal(SIGCHLD, SIG_DFL); // Were it ignored, no program's status could be had.
  std::signal(SIGXFSZ, SIG_IGN); // A write past `ulimit -f` then fails as any other does.
}

HeldSignals::HeldSignals() {
  const sigset_t signals = awaitedSignals();
  sigprocmask(SIG_BLOCK, &signals, &before_);
}

HeldSignals::~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

int Termination::imitate() const {
  if (signal == 0)
    return status;
  llvm::sys::Process::PreventCoreFiles(); // The other program's is the one to look at.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  constexpr int shellsOffset = 128;
  return shellsOffset + signal;
}

llvm::Expected<Termination> execute(llvm::ArrayRef<std::string> words,
                                    std::optional<llvm::StringRef> input, std::string *messages) {
  Buffer in;
  if (input)
    if (llvm::Error error = in.create(*input))
      return error;
  Buffer errors;
  if (messages)
    if (llvm::Error error = errors.create())
      return error;
  llvm::Expected<Termination> child =
      spawn(words, environ, {in.descriptor(), -1, errors.descriptor()});
  if (!child)
    return child.takeError();
  if (messages)
    if (llvm::Error error = errors.read().moveInto(*messages))
      return error;
  return child;
}

llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> words, llvm::StringRef input,
                                     Streams streams) {
  Buffer in;
  Buffer out;
  Buffer errors;
  if (llvm::Error error = in.create(input))
    return error;
  if (llvm::Error error = out.create())
    return error;
  if (streams == Streams::Output)
    if (llvm::Error error = errors.create())
      return error;
  const Buffer &messages = streams == Streams::Output ? errors : out;
  llvm::Expected<Termination> child =
      spawn(words, questionEnvironment().data(),
            {in.descriptor(), out.descriptor(), messages.descriptor()});
  if (!child)
    return child.takeError();
  const auto [status, signal, forwarded] = *child;
  // The signal was meant for the whole job, of which this was only a step.
  if (forwarded != 0)
    std::raise(forwarded);
  if (status == 0 && signal == 0)
    return out.read();
  llvm::Expected<std::string> why = signal == 0 ? messages.read() : std::string(strsignal(signal));
  if (!why)
    return why;
  return llvm::createStringError("'" + llvm::join(words, " ") + "' failed:\n" +
                                 llvm::StringRef(*why).rtrim());
}

} // namespace decoro
