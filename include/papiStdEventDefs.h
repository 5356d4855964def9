/**
 * @file
 * The preset events: names that mean the same on every CPU. papi.h includes this file.
 * A machine counts only some of them. PAPI_query_event() and `papillon list` say which, and
 * `papillon explain NAME` gives the formula behind one.
 */
#ifndef PAPILLON_PAPI_STD_EVENT_DEFS_H
#define PAPILLON_PAPI_STD_EVENT_DEFS_H

/* The top two bits of an event code give its kind. The masks have no casts, so #if can use them. */
#define PAPI_PRESET_MASK (-0x7FFFFFFF - 1) /**< 0x80000000 as an int: the first preset */
#define PAPI_NATIVE_MASK 0x40000000        /**< the first native event */
#define PAPI_UE_MASK (-0x40000000) /**< 0xC0000000 as an int: the first user-defined event */

/* And a code with one of these to get its index. */
#define PAPI_PRESET_AND_MASK 0x7FFFFFFF
#define PAPI_NATIVE_AND_MASK 0xBFFFFFFF
#define PAPI_UE_AND_MASK 0x3FFFFFFF

#define PAPI_MAX_PRESET_EVENTS 128   /**< codes set aside for presets; not all have a name */
#define PAPI_MAX_USER_EVENTS 50      /**< events that PAPI_USER_EVENTS_FILE may define */
#define USER_EVENT_OPERATION_LEN 512 /**< room for a formula, in bytes */

#define PAPI_L1_DCM (PAPI_PRESET_MASK | 0x00)  /**< L1 misses for data */
#define PAPI_L1_ICM (PAPI_PRESET_MASK | 0x01)  /**< L1 misses for instructions */
#define PAPI_L2_DCM (PAPI_PRESET_MASK | 0x02)  /**< L2 misses for data */
#define PAPI_L2_ICM (PAPI_PRESET_MASK | 0x03)  /**< L2 misses for instructions */
#define PAPI_L3_DCM (PAPI_PRESET_MASK | 0x04)  /**< L3 misses for data */
#define PAPI_L3_ICM (PAPI_PRESET_MASK | 0x05)  /**< L3 misses for instructions */
#define PAPI_L1_TCM (PAPI_PRESET_MASK | 0x06)  /**< L1 misses for data and instructions */
#define PAPI_L2_TCM (PAPI_PRESET_MASK | 0x07)  /**< L2 misses for data and instructions */
#define PAPI_L3_TCM (PAPI_PRESET_MASK | 0x08)  /**< L3 misses for data and instructions */
#define PAPI_CA_SNP (PAPI_PRESET_MASK | 0x09)  /**< Snoop requests */
#define PAPI_CA_SHR (PAPI_PRESET_MASK | 0x0A)  /**< Ownership requests for shared lines */
#define PAPI_CA_CLN (PAPI_PRESET_MASK | 0x0B)  /**< Ownership requests for clean lines */
#define PAPI_CA_INV (PAPI_PRESET_MASK | 0x0C)  /**< Cache line invalidation requests */
#define PAPI_CA_ITV (PAPI_PRESET_MASK | 0x0D)  /**< Cache line intervention requests */
#define PAPI_L3_LDM (PAPI_PRESET_MASK | 0x0E)  /**< L3 misses by loads */
#define PAPI_L3_STM (PAPI_PRESET_MASK | 0x0F)  /**< L3 misses by stores */
#define PAPI_BRU_IDL (PAPI_PRESET_MASK | 0x10) /**< Idle cycles of the branch units */
#define PAPI_FXU_IDL (PAPI_PRESET_MASK | 0x11) /**< Idle cycles of the integer units */
#define PAPI_FPU_IDL (PAPI_PRESET_MASK | 0x12) /**< Idle cycles of the floating-point units */
#define PAPI_LSU_IDL (PAPI_PRESET_MASK | 0x13) /**< Idle cycles of the load/store units */
#define PAPI_TLB_DM (PAPI_PRESET_MASK | 0x14)  /**< Data TLB misses */
#define PAPI_TLB_IM (PAPI_PRESET_MASK | 0x15)  /**< Instruction TLB misses */
#define PAPI_TLB_TL (PAPI_PRESET_MASK | 0x16)  /**< TLB misses of all kinds */
#define PAPI_L1_LDM (PAPI_PRESET_MASK | 0x17)  /**< L1 misses by loads */
#define PAPI_L1_STM (PAPI_PRESET_MASK | 0x18)  /**< L1 misses by stores */
#define PAPI_L2_LDM (PAPI_PRESET_MASK | 0x19)  /**< L2 misses by loads */
#define PAPI_L2_STM (PAPI_PRESET_MASK | 0x1A)  /**< L2 misses by stores */
#define PAPI_BTAC_M (PAPI_PRESET_MASK | 0x1B)  /**< Branch target cache misses */
#define PAPI_PRF_DM (PAPI_PRESET_MASK | 0x1C)  /**< Data prefetch misses */
#define PAPI_L3_DCH (PAPI_PRESET_MASK | 0x1D)  /**< L3 hits for data */
#define PAPI_TLB_SD (PAPI_PRESET_MASK | 0x1E)  /**< TLB shootdowns */
#define PAPI_CSR_FAL (PAPI_PRESET_MASK | 0x1F) /**< Conditional stores that failed */
#define PAPI_CSR_SUC (PAPI_PRESET_MASK | 0x20) /**< Conditional stores that succeeded */
#define PAPI_CSR_TOT (PAPI_PRESET_MASK | 0x21) /**< Conditional stores */
#define PAPI_MEM_SCY (PAPI_PRESET_MASK | 0x22) /**< Cycles stalled on memory */
#define PAPI_MEM_RCY (PAPI_PRESET_MASK | 0x23) /**< Cycles stalled on memory reads */
#define PAPI_MEM_WCY (PAPI_PRESET_MASK | 0x24) /**< Cycles stalled on memory writes */
#define PAPI_STL_ICY (PAPI_PRESET_MASK | 0x25) /**< Cycles that issued nothing */
#define PAPI_FUL_ICY (PAPI_PRESET_MASK | 0x26) /**< Cycles that issued at full width */
#define PAPI_STL_CCY (PAPI_PRESET_MASK | 0x27) /**< Cycles that completed nothing */
#define PAPI_FUL_CCY (PAPI_PRESET_MASK | 0x28) /**< Cycles that completed at full width */
#define PAPI_HW_INT (PAPI_PRESET_MASK | 0x29)  /**< Interrupts from hardware */
#define PAPI_BR_UCN (PAPI_PRESET_MASK | 0x2A)  /**< Unconditional branches */
#define PAPI_BR_CN (PAPI_PRESET_MASK | 0x2B)   /**< Conditional branches */
#define PAPI_BR_TKN (PAPI_PRESET_MASK | 0x2C)  /**< Conditional branches taken */
#define PAPI_BR_NTK (PAPI_PRESET_MASK | 0x2D)  /**< Conditional branches not taken */
#define PAPI_BR_MSP (PAPI_PRESET_MASK | 0x2E)  /**< Mispredicted branches */
#define PAPI_BR_PRC (PAPI_PRESET_MASK | 0x2F)  /**< Correctly predicted branches */
#define PAPI_FMA_INS (PAPI_PRESET_MASK | 0x30) /**< Fused multiply-add instructions */
#define PAPI_TOT_IIS (PAPI_PRESET_MASK | 0x31) /**< Issued instructions */
#define PAPI_TOT_INS (PAPI_PRESET_MASK | 0x32) /**< Instructions */
#define PAPI_INT_INS (PAPI_PRESET_MASK | 0x33) /**< Integer instructions */
#define PAPI_FP_INS (PAPI_PRESET_MASK | 0x34)  /**< Floating-point instructions */
#define PAPI_LD_INS (PAPI_PRESET_MASK | 0x35)  /**< Loads */
#define PAPI_SR_INS (PAPI_PRESET_MASK | 0x36)  /**< Stores */
#define PAPI_BR_INS (PAPI_PRESET_MASK | 0x37)  /**< Branches */
#define PAPI_VEC_INS (PAPI_PRESET_MASK | 0x38) /**< Vector instructions */
#define PAPI_RES_STL (PAPI_PRESET_MASK | 0x39) /**< Cycles stalled on a resource */
#define PAPI_FP_STAL (PAPI_PRESET_MASK | 0x3A) /**< Stalled cycles of the floating-point units */
#define PAPI_TOT_CYC (PAPI_PRESET_MASK | 0x3B) /**< Cycles */
#define PAPI_LST_INS (PAPI_PRESET_MASK | 0x3C) /**< Loads and stores */
#define PAPI_SYC_INS (PAPI_PRESET_MASK | 0x3D) /**< Synchronising instructions */
#define PAPI_L1_DCH (PAPI_PRESET_MASK | 0x3E)  /**< L1 hits for data */
#define PAPI_L2_DCH (PAPI_PRESET_MASK | 0x3F)  /**< L2 hits for data */
#define PAPI_L1_DCA (PAPI_PRESET_MASK | 0x40)  /**< L1 accesses for data */
#define PAPI_L2_DCA (PAPI_PRESET_MASK | 0x41)  /**< L2 accesses for data */
#define PAPI_L3_DCA (PAPI_PRESET_MASK | 0x42)  /**< L3 accesses for data */
#define PAPI_L1_DCR (PAPI_PRESET_MASK | 0x43)  /**< L1 reads for data */
#define PAPI_L2_DCR (PAPI_PRESET_MASK | 0x44)  /**< L2 reads for data */
#define PAPI_L3_DCR (PAPI_PRESET_MASK | 0x45)  /**< L3 reads for data */
#define PAPI_L1_DCW (PAPI_PRESET_MASK | 0x46)  /**< L1 writes for data */
#define PAPI_L2_DCW (PAPI_PRESET_MASK | 0x47)  /**< L2 writes for data */
#define PAPI_L3_DCW (PAPI_PRESET_MASK | 0x48)  /**< L3 writes for data */
#define PAPI_L1_ICH (PAPI_PRESET_MASK | 0x49)  /**< L1 hits for instructions */
#define PAPI_L2_ICH (PAPI_PRESET_MASK | 0x4A)  /**< L2 hits for instructions */
#define PAPI_L3_ICH (PAPI_PRESET_MASK | 0x4B)  /**< L3 hits for instructions */
#define PAPI_L1_ICA (PAPI_PRESET_MASK | 0x4C)  /**< L1 accesses for instructions */
#define PAPI_L2_ICA (PAPI_PRESET_MASK | 0x4D)  /**< L2 accesses for instructions */
#define PAPI_L3_ICA (PAPI_PRESET_MASK | 0x4E)  /**< L3 accesses for instructions */
#define PAPI_L1_ICR (PAPI_PRESET_MASK | 0x4F)  /**< L1 reads for instructions */
#define PAPI_L2_ICR (PAPI_PRESET_MASK | 0x50)  /**< L2 reads for instructions */
#define PAPI_L3_ICR (PAPI_PRESET_MASK | 0x51)  /**< L3 reads for instructions */
#define PAPI_L1_ICW (PAPI_PRESET_MASK | 0x52)  /**< L1 writes for instructions */
#define PAPI_L2_ICW (PAPI_PRESET_MASK | 0x53)  /**< L2 writes for instructions */
#define PAPI_L3_ICW (PAPI_PRESET_MASK | 0x54)  /**< L3 writes for instructions */
#define PAPI_L1_TCH (PAPI_PRESET_MASK | 0x55)  /**< L1 hits for data and instructions */
#define PAPI_L2_TCH (PAPI_PRESET_MASK | 0x56)  /**< L2 hits for data and instructions */
#define PAPI_L3_TCH (PAPI_PRESET_MASK | 0x57)  /**< L3 hits for data and instructions */
#define PAPI_L1_TCA (PAPI_PRESET_MASK | 0x58)  /**< L1 accesses for data and instructions */
#define PAPI_L2_TCA (PAPI_PRESET_MASK | 0x59)  /**< L2 accesses for data and instructions */
#define PAPI_L3_TCA (PAPI_PRESET_MASK | 0x5A)  /**< L3 accesses for data and instructions */
#define PAPI_L1_TCR (PAPI_PRESET_MASK | 0x5B)  /**< L1 reads for data and instructions */
#define PAPI_L2_TCR (PAPI_PRESET_MASK | 0x5C)  /**< L2 reads for data and instructions */
#define PAPI_L3_TCR (PAPI_PRESET_MASK | 0x5D)  /**< L3 reads for data and instructions */
#define PAPI_L1_TCW (PAPI_PRESET_MASK | 0x5E)  /**< L1 writes for data and instructions */
#define PAPI_L2_TCW (PAPI_PRESET_MASK | 0x5F)  /**< L2 writes for data and instructions */
#define PAPI_L3_TCW (PAPI_PRESET_MASK | 0x60)  /**< L3 writes for data and instructions */
#define PAPI_FML_INS (PAPI_PRESET_MASK | 0x61) /**< Floating-point multiplications */
#define PAPI_FAD_INS (PAPI_PRESET_MASK | 0x62) /**< Floating-point additions */
#define PAPI_FDV_INS (PAPI_PRESET_MASK | 0x63) /**< Floating-point divisions */
#define PAPI_FSQ_INS (PAPI_PRESET_MASK | 0x64) /**< Floating-point square roots */
#define PAPI_FNV_INS (PAPI_PRESET_MASK | 0x65) /**< Floating-point reciprocals */
#define PAPI_FP_OPS (PAPI_PRESET_MASK | 0x66)  /**< Floating-point operations */
#define PAPI_SP_OPS (PAPI_PRESET_MASK | 0x67)  /**< Single-precision operations */
#define PAPI_DP_OPS (PAPI_PRESET_MASK | 0x68)  /**< Double-precision operations */
#define PAPI_VEC_SP (PAPI_PRESET_MASK | 0x69)  /**< Single-precision vector instructions */
#define PAPI_VEC_DP (PAPI_PRESET_MASK | 0x6A)  /**< Double-precision vector instructions */
#define PAPI_REF_CYC (PAPI_PRESET_MASK | 0x6B) /**< Reference cycles */
#define PAPI_END (PAPI_PRESET_MASK | 0x6C)     /**< One past the last named preset */

/** The index of each preset: its code without the top bit. */
/* clang-format off */
enum {
    PAPI_L1_DCM_idx, PAPI_L1_ICM_idx, PAPI_L2_DCM_idx, PAPI_L2_ICM_idx, PAPI_L3_DCM_idx,
    PAPI_L3_ICM_idx, PAPI_L1_TCM_idx, PAPI_L2_TCM_idx, PAPI_L3_TCM_idx, PAPI_CA_SNP_idx,
    PAPI_CA_SHR_idx, PAPI_CA_CLN_idx, PAPI_CA_INV_idx, PAPI_CA_ITV_idx, PAPI_L3_LDM_idx,
    PAPI_L3_STM_idx, PAPI_BRU_IDL_idx, PAPI_FXU_IDL_idx, PAPI_FPU_IDL_idx, PAPI_LSU_IDL_idx,
    PAPI_TLB_DM_idx, PAPI_TLB_IM_idx, PAPI_TLB_TL_idx, PAPI_L1_LDM_idx, PAPI_L1_STM_idx,
    PAPI_L2_LDM_idx, PAPI_L2_STM_idx, PAPI_BTAC_M_idx, PAPI_PRF_DM_idx, PAPI_L3_DCH_idx,
    PAPI_TLB_SD_idx, PAPI_CSR_FAL_idx, PAPI_CSR_SUC_idx, PAPI_CSR_TOT_idx, PAPI_MEM_SCY_idx,
    PAPI_MEM_RCY_idx, PAPI_MEM_WCY_idx, PAPI_STL_ICY_idx, PAPI_FUL_ICY_idx, PAPI_STL_CCY_idx,
    PAPI_FUL_CCY_idx, PAPI_HW_INT_idx, PAPI_BR_UCN_idx, PAPI_BR_CN_idx, PAPI_BR_TKN_idx,
    PAPI_BR_NTK_idx, PAPI_BR_MSP_idx, PAPI_BR_PRC_idx, PAPI_FMA_INS_idx, PAPI_TOT_IIS_idx,
    PAPI_TOT_INS_idx, PAPI_INT_INS_idx, PAPI_FP_INS_idx, PAPI_LD_INS_idx, PAPI_SR_INS_idx,
    PAPI_BR_INS_idx, PAPI_VEC_INS_idx, PAPI_RES_STL_idx, PAPI_FP_STAL_idx, PAPI_TOT_CYC_idx,
    PAPI_LST_INS_idx, PAPI_SYC_INS_idx, PAPI_L1_DCH_idx, PAPI_L2_DCH_idx, PAPI_L1_DCA_idx,
    PAPI_L2_DCA_idx, PAPI_L3_DCA_idx, PAPI_L1_DCR_idx, PAPI_L2_DCR_idx, PAPI_L3_DCR_idx,
    PAPI_L1_DCW_idx, PAPI_L2_DCW_idx, PAPI_L3_DCW_idx, PAPI_L1_ICH_idx, PAPI_L2_ICH_idx,
    PAPI_L3_ICH_idx, PAPI_L1_ICA_idx, PAPI_L2_ICA_idx, PAPI_L3_ICA_idx, PAPI_L1_ICR_idx,
    PAPI_L2_ICR_idx, PAPI_L3_ICR_idx, PAPI_L1_ICW_idx, PAPI_L2_ICW_idx, PAPI_L3_ICW_idx,
    PAPI_L1_TCH_idx, PAPI_L2_TCH_idx, PAPI_L3_TCH_idx, PAPI_L1_TCA_idx, PAPI_L2_TCA_idx,
    PAPI_L3_TCA_idx, PAPI_L1_TCR_idx, PAPI_L2_TCR_idx, PAPI_L3_TCR_idx, PAPI_L1_TCW_idx,
    PAPI_L2_TCW_idx, PAPI_L3_TCW_idx, PAPI_FML_INS_idx, PAPI_FAD_INS_idx, PAPI_FDV_INS_idx,
    PAPI_FSQ_INS_idx, PAPI_FNV_INS_idx, PAPI_FP_OPS_idx, PAPI_SP_OPS_idx, PAPI_DP_OPS_idx,
    PAPI_VEC_SP_idx, PAPI_VEC_DP_idx, PAPI_REF_CYC_idx, PAPI_END_idx
};
/* clang-format on */

#endif
