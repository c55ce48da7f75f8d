// system.h for Windows, and the binding of Node-API there.
#include <node_api.h>
#include <windows.h>

#include "system.h"

// The module is linked without a C runtime's start-up code, so it has its own entry point, and no `thread_local`.
static DWORD threadSlot;

extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD reason, void*) {
  if (reason == DLL_PROCESS_ATTACH) threadSlot = TlsAlloc();
  return threadSlot != TLS_OUT_OF_INDEXES;
}

void* threadValue() { return TlsGetValue(threadSlot); }
void setThreadValue(void* value) { TlsSetValue(threadSlot, value); }

Semaphore* newSemaphore() { return (Semaphore*)CreateSemaphoreW(nullptr, 0, MAXLONG, nullptr); }
void post(Semaphore* semaphore) { ReleaseSemaphore(semaphore, 1, nullptr); }
void await(Semaphore* semaphore) { WaitForSingleObject(semaphore, INFINITE); }

bool startThread(void* (*run)(void*), void* argument) {
  // The module must never be unloaded, since its threads go on running.
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)run, &self);
  // The two kinds of function differ only in a result that nobody reads.
  const HANDLE thread = CreateThread(nullptr, 0, (LPTHREAD_START_ROUTINE)(void*)run, argument, 0, nullptr);
  if (thread) CloseHandle(thread);
  return thread != nullptr;
}

uint64_t nanoseconds() {
  LARGE_INTEGER ticks, perSecond;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&perSecond);
  return ticks.QuadPart * (1e9 / perSecond.QuadPart);
}

void adviseLargePages(void*, size_t) {}

#ifdef __aarch64__
/** PF_ARM_V82_I8MM_INSTRUCTIONS_AVAILABLE, which MinGW's headers lack. */
constexpr DWORD I8MM_FEATURE = 66;
bool hasDotProduct() { return IsProcessorFeaturePresent(PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE); }
bool hasI8mm() { return IsProcessorFeaturePresent(I8MM_FEATURE); }
#else
// Windows gives a thread AMX's registers at their first use, wherever XCR0 lists them, so there is nothing to ask for.
bool requestAmx() { return true; }
#endif

// An import table would have to name the program that exports Node-API, which may be node.exe, Code.exe or another
// editor. So each function is looked up in the running program, at its first call.
#define FROM_HOST(name, parameters, ...)                                                                \
  napi_status name parameters {                                                                         \
    static const auto found = (decltype(&name))(void*)GetProcAddress(GetModuleHandleW(nullptr), #name); \
    return found(__VA_ARGS__);                                                                          \
  }

FROM_HOST(napi_create_double, (napi_env env, double value, napi_value* made), env, value, made)
FROM_HOST(napi_get_value_double, (napi_env env, napi_value value, double* number), env, value, number)
FROM_HOST(napi_typeof, (napi_env env, napi_value value, napi_valuetype* type), env, value, type)
FROM_HOST(napi_throw_range_error, (napi_env env, const char* code, const char* message), env, code, message)
FROM_HOST(napi_set_named_property, (napi_env env, napi_value object, const char* name, napi_value value), env, object,
          name, value)
FROM_HOST(napi_create_function,
          (napi_env env, const char* name, size_t length, napi_callback callback, void* data, napi_value* made), env,
          name, length, callback, data, made)
FROM_HOST(napi_get_cb_info,
          (napi_env env, napi_callback_info info, size_t* count, napi_value* arguments, napi_value* self, void** data),
          env, info, count, arguments, self, data)
FROM_HOST(napi_get_typedarray_info,
          (napi_env env, napi_value array, napi_typedarray_type* type, size_t* length, void** data, napi_value* buffer,
           size_t* offset),
          env, array, type, length, data, buffer, offset)
