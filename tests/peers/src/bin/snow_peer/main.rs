//! One side of the handshake, by snow. Each line of input gets one line of output:
//!
//! ```text
//! initiator|responder PSK PROLOGUE   ok
//! write                              the next message
//! read MESSAGE                       ok, or refused
//! split                              both keys
//! ```

mod resolver;

use std::error::Error;
use std::io::stdin;

use snow::params::NoiseParams;
use snow::{Builder, HandshakeState};

fn start(initiator: bool, psk: &[u8], prologue: &[u8]) -> Result<HandshakeState, Box<dyn Error>> {
    // snow parses only names that it knows. The resolver supplies ours for these.
    let mut params: NoiseParams = "Noise_NNhfs+psk0_25519+Kyber1024_AESGCM_SHA512".parse()?;
    params.name = "Noise_NNhfs+psk0_25519+MLKEM512_AES128CCM_SHA512".into();
    let builder = Builder::with_resolver(params, Box::new(resolver::Resolver))
        .psk(0, psk.try_into()?)?
        .prologue(prologue)?;
    Ok(if initiator {
        builder.build_initiator()?
    } else {
        builder.build_responder()?
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut handshake = None;
    let mut buffer = [0; 4096];
    for line in stdin().lines() {
        let line = line?;
        match (&line.split(' ').collect::<Vec<_>>()[..], &mut handshake) {
            ([role @ ("initiator" | "responder"), psk, prologue], _) => {
                let (psk, prologue) = (hex::decode(psk)?, hex::decode(prologue)?);
                handshake = Some(start(*role == "initiator", &psk, &prologue)?);
                println!("ok");
            }
            (["write"], Some(state)) => {
                let len = state.write_message(&[], &mut buffer)?;
                println!("{}", hex::encode(&buffer[..len]));
            }
            (["read", message], Some(state)) => {
                let result = state.read_message(&hex::decode(message)?, &mut buffer);
                println!("{}", if result.is_ok() { "ok" } else { "refused" });
            }
            (["split"], Some(state)) => {
                let (first, second) = state.dangerously_get_raw_split();
                println!("{} {}", hex::encode(first), hex::encode(second));
            }
            _ => return Err("unknown request".into()),
        }
    }
    Ok(())
}
