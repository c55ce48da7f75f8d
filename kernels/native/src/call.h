// The arguments of one call from JavaScript. A wrong argument throws in JavaScript, before any memory is touched.
#pragma once
#include <node_api.h>

template <class T>
struct Array {
  T* data = nullptr;
  size_t length = 0;
};

class Call {
 public:
  const napi_env env;

  Call(napi_env env, napi_callback_info info) : env(env) {
    size_t count = MAX_ARGUMENTS;
    napi_get_cb_info(env, info, &count, arguments, nullptr, nullptr);
  }

  /** Throws in JavaScript at the first false condition. Returns whether every condition so far has held. */
  bool require(bool condition, const char* message) {
    if (isSound && !condition) napi_throw_range_error(env, nullptr, message);
    return isSound = isSound && condition;
  }

  double number() {
    double value = 0;
    require(napi_get_value_double(env, arguments[next++], &value) == napi_ok, "a number is missing");
    return value;
  }

  int count() {
    const double value = number();
    return require(value >= 0 && value <= MAX_COUNT, "a count is out of range") ? value : 0;
  }

  int count(int ifAbsent) {
    napi_valuetype type;
    napi_typeof(env, arguments[next], &type);
    return type == napi_undefined ? (next++, ifAbsent) : count();
  }

  Array<uint8_t> bytes() { return array<uint8_t>(napi_uint8_array); }
  Array<uint16_t> words() { return array<uint16_t>(napi_uint16_array); }
  Array<int32_t> integers() { return array<int32_t>(napi_int32_array); }
  Array<float> floats() { return array<float>(napi_float32_array); }

  napi_value result(double value) {
    napi_value made = nullptr;
    napi_create_double(env, value, &made);
    return made;
  }

 private:
  static constexpr size_t MAX_ARGUMENTS = 10;
  static constexpr double MAX_COUNT = 1 << 24;
  napi_value arguments[MAX_ARGUMENTS];
  int next = 0;
  bool isSound = true;

  template <class T>
  Array<T> array(napi_typedarray_type wanted) {
    Array<T> found;
    napi_typedarray_type type;
    const napi_status status =
        napi_get_typedarray_info(env, arguments[next++], &type, &found.length, (void**)&found.data, nullptr, nullptr);
    return require(status == napi_ok && type == wanted, "an array is of the wrong type") ? found : Array<T>();
  }
};
