! Each include file serves fixed-form source, and has the C values.
      SUBROUTINE CHECK_INCLUDE_FILES(FAILURES)
      IMPLICIT NONE
      INTEGER FAILURES, F77(4), F90(4), CPP(4), C(4)
      C = (/ -HUGE(0) - 1, -2147483598, -8, 117571584 /)
      CALL FROM_F77(F77)
      CALL FROM_F90(F90)
      CALL FROM_CPP(CPP)
      IF (ANY(F77 .NE. C .OR. F90 .NE. C .OR. CPP .NE. C)) THEN
          PRINT *, 'FAILED: include files', F77, F90, CPP
          FAILURES = FAILURES + 1
      END IF
      END

      SUBROUTINE FROM_F77(V)
      IMPLICIT NONE
      INCLUDE 'f77papi.h'
      INTEGER V(4)
      V = (/ PAPI_L1_DCM, PAPI_TOT_INS, PAPI_ECNFLCT, PAPI_VERSION /)
      END

      SUBROUTINE FROM_F90(V)
      IMPLICIT NONE
      INCLUDE 'f90papi.h'
      INTEGER V(4)
      V = (/ PAPI_L1_DCM, PAPI_TOT_INS, PAPI_ECNFLCT, PAPI_VERSION /)
      END

#include "fpapi.h"
      SUBROUTINE FROM_CPP(V)
      IMPLICIT NONE
      INTEGER V(4)
      V = (/ PAPI_L1_DCM, PAPI_TOT_INS, PAPI_ECNFLCT, PAPI_VERSION /)
      END
