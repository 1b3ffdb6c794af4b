//! ThreeBears, by the crate pqcrypto-threebears. Each line of input gets one line of output:
//!
//! ```text
//! SCHEME keygen         PK SK
//! SCHEME encaps PK      CT SECRET
//! SCHEME decaps SK CT   SECRET
//! ```

use std::error::Error;
use std::io::stdin;

use hex::{decode, encode};
use pqcrypto_traits::kem::{Ciphertext as _, PublicKey as _, SecretKey as _, SharedSecret as _};

macro_rules! serve {
    ($scheme:ident, $request:expr) => {{
        use pqcrypto_threebears::$scheme::*;
        match $request {
            ["keygen"] => {
                let (pk, sk) = keypair();
                println!("{} {}", encode(pk.as_bytes()), encode(sk.as_bytes()));
            }
            ["encaps", pk] => {
                let (secret, ct) = encapsulate(&PublicKey::from_bytes(&decode(pk)?)?);
                println!("{} {}", encode(ct.as_bytes()), encode(secret.as_bytes()));
            }
            ["decaps", sk, ct] => {
                let sk = SecretKey::from_bytes(&decode(sk)?)?;
                let secret = decapsulate(&Ciphertext::from_bytes(&decode(ct)?)?, &sk);
                println!("{}", encode(secret.as_bytes()));
            }
            _ => return Err("unknown request".into()),
        }
    }};
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in stdin().lines() {
        match &line?.split(' ').collect::<Vec<_>>()[..] {
            ["babybear", request @ ..] => serve!(babybear, request),
            ["mamabear", request @ ..] => serve!(mamabear, request),
            ["papabear", request @ ..] => serve!(papabear, request),
            ["babybear-ephem", request @ ..] => serve!(babybearephem, request),
            ["mamabear-ephem", request @ ..] => serve!(mamabearephem, request),
            ["papabear-ephem", request @ ..] => serve!(papabearephem, request),
            _ => return Err("unknown scheme".into()),
        }
    }
    Ok(())
}
