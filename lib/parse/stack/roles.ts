import type { Frame } from "../failure";
import { fileName } from "../paths";

const oneOf = (...alternatives: string[]): RegExp => new RegExp(`^(?:${alternatives.join("|")})$`);

/** These report a fault, so whatever they called is plumbing too, however it was symbolized. */
const REPORTER = oneOf(
  String.raw`llvm::sys::(?:PrintStackTrace\w*|RunSignalHandlers|CleanupOnSignal|Process::Exit)`,
  String.raw`(?:.*::)?(?:\w*SignalHandler|HandleAbort|LLVMUnhandledExceptionFilter|CrashRecoveryContext(?:Impl)?::Handle\w+)`,
  String.raw`_sigtramp|__restore_rt|__kernel_rt_sigreturn|_*(?:GI_+)?(?:abort|raise|gsignal|pthread_kill\w*)`,
  String.raw`_*(?:GI_+)?w?assert(?:_fail\w*|_rtn|_perror_fail|_c99)?|common_assert\w*|malloc_printerr|__stack_chk_fail`,
  String.raw`(?:llvm::)?(?:report_fatal_error|report_bad_alloc_error|llvm_unreachable_internal|reportFatal\w+Error)`,
  String.raw`LLVM(?:InstallFatal)?ErrorHandler|Fortran::common::die|__sanitizer::(?:Die|Abort)`,
  String.raw`std::(?:__\w+::)?(?:terminate|__terminate|__libcpp_verbose_abort|__glibcxx_assert_fail|__throw_\w+)|__cxa_(?:re)?throw`,
);
const RUNTIME = oneOf(
  String.raw`_*(?:interceptor|sanitizer|asan|lsan|msan|tsan|ubsan|hwasan)(?:_|::).*|wrap_\w+|cxa_at_exit_wrapper`,
  String.raw`operator (?:new|delete).*|_Z(?:n[wa]|d[la])\w+|(?:__libc_|__GI___libc_|_int_)?(?:malloc|calloc|realloc|c?free)`,
  String.raw`aligned_alloc|posix_memalign|memalign|strn?dup|backtrace|killpg|err|_nl_load_domain|__libc_message`,
  String.raw`_start|__libc_start\w+|start_thread|__clone3?|clone3|thread_start|_pthread_start`,
  String.raw`invoke_main|__scrt_\w+|mainCRTStartup|BaseThreadInitThunk|RtlUserThreadStart`,
);
const RUNTIME_FILE =
  /(?:compiler-rt\/lib|libsanitizer)\/(?:[almt]san|ubsan|hwasan|sanitizer_common|interception)\/(?!tests\/)|(?:^|\/)(?:(?:[almt]san|hwasan)_(?:interceptors|new_delete|malloc)\w*|sanitizer_common_[a-z_]+|Signals)\.(?:cpp|cc|inc)$/;
const RUNTIME_MODULE =
  /^(?:(?:lib)?clang_rt\.|lib(?:[alt]|ub|hwa)san\.|ucrtbased?\.|ntdll\.|kernel(?:32|base)\.|vcruntime|linux-vdso|libdyld\.|dyld$|libsystem_(?:kernel|pthread)\.)/i;
const C_LIBRARY_MODULE = /^(?:libc|libm|libpthread|libstdc\+\+|libc\+\+(?:abi)?|libsystem_\w+)[.-]/;
/** In a sanitizer's stack, these are its interceptors. */
const C_FUNCTION =
  /^(?:_+(?:platform_)?)?(?:mem(?:cpy|move|set|cmp|chr)|bcmp|strn?(?:len|cpy|cat|cmp|r?chr|str)|v?[fs]?n?printf|f?(?:read|write|puts)|pthread)(?:_\w+)?$|^MemcmpInterceptorCommon$|^printf_common$/;

/** LLVM's containers, casts and handles, which are named alike as classes and as files. */
const LIBRARY = [
  String.raw`(?:Small)?Dense(?:Map|Set)\w*|Small(?:Vector|PtrSet|Set|String|BitVector)\w*|(?:Mutable)?ArrayRef|String(?:Ref|Map\w*|Set)|Twine`,
  String.raw`(?:Set|Map|Bit|TinyPtr)Vector|FoldingSet\w*|Pointer(?:IntPair|Union)\w*|IntrusiveRefCntPtr|Optional\w*|AP(?:S?Int|Float)|TypeSize`,
  String.raw`Casting|Cast(?:Info|IsPossible)\w*|(?:dyn_)?cast\w*|isa\w*|simplify_type|(?:simple_)?ip?list\w*|iterator\w*|STL\w*Extras`,
  String.raw`function_ref|unique_function|Error|Expected|ErrorOr|cantFail|\w*Allocator(?:Impl|Base)?|MemAlloc|safe_[mc]alloc|safe_realloc|allocate_buffer|raw_\w*ostream`,
  String.raw`Value|Type|User|Use|SDValue|EVT|MVT|ValueTypes|IRBuilder(?:Base)?|QualType`,
].join("|");
const GENERIC_FUNCTION = new RegExp(
  String.raw`^(?:std|__gnu_cxx|__cxxabiv1|testing|llvm::detail)::|^(?:llvm|clang|mlir)::(?:${LIBRARY})(?:::|$)`,
);
const GENERIC_FOLDER =
  /(?:^|\/)(?:include\/llvm\/(?:ADT|Support)|include\/c\+\+|libcxx\/include|googletest|googlemock|sysdeps)\/|^\/usr\/include\/|\/MSVC\//;
const GENERIC_FILE = new RegExp(String.raw`^(?:llvm/(?:include/llvm|lib)/\w+/)?(?:${LIBRARY})\.(?:h|cpp)$`);

export const isGenericFile = (file: string): boolean => GENERIC_FOLDER.test(file) || GENERIC_FILE.test(file);

export type UnjudgedFrame = Omit<Frame, "role"> & {
  /** The address is a function's first: a call that never returns was taken for the function after it. */
  isAtEntry?: boolean;
};

function roleOf({ function: name, file, module }: UnjudgedFrame, inSanitizer: boolean): Frame["role"] {
  const moduleName = fileName(module ?? "");
  if (!name || RUNTIME.test(name) || RUNTIME_FILE.test(file ?? "") || RUNTIME_MODULE.test(moduleName))
    return "plumbing";
  if (C_FUNCTION.test(name)) return inSanitizer ? "plumbing" : "generic";
  const isGeneric = GENERIC_FUNCTION.test(name) || isGenericFile(file ?? "") || C_LIBRARY_MODULE.test(moduleName);
  return isGeneric ? "generic" : "component";
}

/** After this many frames of components, no more plumbing follows and the bug has been told from others. */
export const TELLING_FRAMES = 3;

/** Gives frames their roles as they are read, from the top down. */
export class FrameList {
  readonly frames: Frame[] = [];
  private components = 0;
  private hasReporter = false;
  private followsReporter = false;

  constructor(private readonly inSanitizer: boolean) {}

  get hasTellingFrames(): boolean {
    // A sanitizer starts at the fault itself, unless it caught an abort.
    return this.components >= (this.inSanitizer && !this.hasReporter ? 1 : TELLING_FRAMES);
  }

  add(frame: UnjudgedFrame): void {
    const reports = REPORTER.test(frame.function ?? "") || (this.followsReporter && frame.isAtEntry === true);
    this.followsReporter = reports && !this.hasTellingFrames;
    if (this.followsReporter) {
      for (const callee of this.frames) callee.role = "plumbing";
      this.components = 0;
      this.hasReporter = true;
    }
    const role = this.followsReporter ? "plumbing" : roleOf(frame, this.inSanitizer);
    if (role === "component") this.components++;
    this.frames.push({
      index: frame.index,
      function: frame.function,
      file: frame.file,
      line: frame.line,
      module: frame.module,
      role,
    });
  }
}
