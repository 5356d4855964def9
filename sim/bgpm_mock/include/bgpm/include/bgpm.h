/*
 * A stand-in for IBM's Blue Gene/Q counter library, BGPM, with its paths, names and values. The
 * simulated libpapi.so defines the functions; docs/nodes.md says what they do and do not model.
 */
#ifndef BGPM_MOCK_BGPM_H
#define BGPM_MOCK_BGPM_H

#include <bgpm/include/err.h>
#include <bgpm/include/funcs.h>
#include <bgpm/include/types.h>
#include <hwi/include/bqc/A2_inlines.h>
#include <spi/include/kernel/location.h>
#include <spi/include/kernel/process.h>
#include <spi/include/upci/upc_nw.h>
#include <spi/include/upci/upc_p.h>

#endif
