/**
 * @file
 * Software-defined events for C++11. Each method is the call of the same name in sde_lib.h.
 * The objects are only handles: destroying one unregisters nothing.
 */
#ifndef PAPI_SDE_LIB_HPP
#define PAPI_SDE_LIB_HPP

#include "sde_lib.h"

#include <type_traits>

namespace papi_sde
{

class PapiSde
{
  public:
    class CreatedCounter
    {
      public:
        explicit CreatedCounter(void *handle) : handle_(handle)
        {
        }

        template <typename T> int increment(const T &amount)
        {
            return handle_ ? papi_sde_inc_counter(handle_, static_cast<long long>(amount))
                           : SDE_EINVAL;
        }

        int reset()
        {
            return handle_ ? papi_sde_reset_counter(handle_) : SDE_EINVAL;
        }

      private:
        void *handle_;
    };

    class Recorder
    {
      public:
        explicit Recorder(void *handle) : handle_(handle)
        {
        }

        template <typename T> int record(const T &value)
        {
            return handle_ ? papi_sde_record(handle_, sizeof(T), &value) : SDE_EINVAL;
        }

        int reset()
        {
            return handle_ ? papi_sde_reset_recorder(handle_) : SDE_EINVAL;
        }

      private:
        void *handle_;
    };

    class CountingSet
    {
      public:
        explicit CountingSet(void *handle) : handle_(handle)
        {
        }

        template <typename T> int insert(const T &element, uint32_t type_id)
        {
            return insert(sizeof(T), element, type_id);
        }

        template <typename T> int insert(size_t hashable_size, const T &element, uint32_t type_id)
        {
            return handle_ ? papi_sde_counting_set_insert(handle_, sizeof(T), hashable_size,
                                                          &element, type_id)
                           : SDE_EINVAL;
        }

        template <typename T> int remove(size_t hashable_size, const T &element, uint32_t type_id)
        {
            return handle_ && hashable_size <= sizeof(T)
                       ? papi_sde_counting_set_remove(handle_, hashable_size, &element, type_id)
                       : SDE_EINVAL;
        }

      private:
        void *handle_;
    };

    PapiSde(const char *name_of_library) : handle_(papi_sde_init(name_of_library))
    {
    }

    /** T is long long, int, double or float; any other gives SDE_EINVAL. */
    template <typename T> int register_counter(const char *event_name, int cntr_mode, T &counter)
    {
        typedef typename std::remove_cv<T>::type Plain;
        const int type = type_of<Plain>();
        if (type < 0)
            return SDE_EINVAL;
        return papi_sde_register_counter(handle_, event_name, cntr_mode, type,
                                         const_cast<Plain *>(&counter));
    }

    /** The callback must return long long; any other type gives SDE_EINVAL. */
    template <typename T, typename P>
    int register_counter_cb(const char *event_name, int cntr_mode, T (*callback)(P *), P &param)
    {
        if (!std::is_same<T, long long>::value)
            return SDE_EINVAL;
        // The step through void (*)() tells compilers that the change of type is meant.
        auto untyped = reinterpret_cast<papi_sde_fptr_t>(reinterpret_cast<void (*)()>(callback));
        return papi_sde_register_counter_cb(handle_, event_name, cntr_mode, PAPI_SDE_long_long,
                                            untyped,
                                            const_cast<typename std::remove_cv<P>::type *>(&param));
    }

    int unregister_counter(const char *event_name)
    {
        return papi_sde_unregister_counter(handle_, event_name);
    }

    int describe_counter(const char *event_name, const char *event_description)
    {
        return papi_sde_describe_counter(handle_, event_name, event_description);
    }

    int add_counter_to_group(const char *event_name, const char *group_name, uint32_t group_flags)
    {
        return papi_sde_add_counter_to_group(handle_, event_name, group_name, group_flags);
    }

    /** This and the next two give an object that the caller deletes, or nullptr on failure. */
    CreatedCounter *create_counter(const char *event_name, int cntr_mode)
    {
        void *made = nullptr;
        const int status = papi_sde_create_counter(handle_, event_name, cntr_mode, &made);
        return status == SDE_OK ? new CreatedCounter(made) : nullptr;
    }

    Recorder *create_recorder(const char *event_name, size_t typesize,
                              int (*compare)(const void *, const void *))
    {
        void *made = nullptr;
        const int status = papi_sde_create_recorder(handle_, event_name, typesize, compare, &made);
        return status == SDE_OK ? new Recorder(made) : nullptr;
    }

    CountingSet *create_counting_set(const char *cset_name)
    {
        void *made = nullptr;
        const int status = papi_sde_create_counting_set(handle_, cset_name, &made);
        return status == SDE_OK ? new CountingSet(made) : nullptr;
    }

  private:
    template <typename T> static constexpr int type_of()
    {
        // int64_t is long on Linux.
        return std::is_same<T, long long>::value || std::is_same<T, int64_t>::value
                   ? PAPI_SDE_long_long
               : std::is_same<T, int>::value    ? PAPI_SDE_int
               : std::is_same<T, double>::value ? PAPI_SDE_double
               : std::is_same<T, float>::value  ? PAPI_SDE_float
                                                : -1;
    }

    papi_handle_t handle_;
};

template <typename T>
PapiSde::CreatedCounter &operator+=(PapiSde::CreatedCounter &counter, const T &amount)
{
    counter.increment(amount);
    return counter;
}

inline PapiSde::CreatedCounter &operator++(PapiSde::CreatedCounter &counter)
{
    return counter += 1;
}

inline PapiSde::CreatedCounter &operator--(PapiSde::CreatedCounter &counter)
{
    return counter += -1;
}

} // namespace papi_sde

#endif
