//! Tells the public internet from the networks that a server sits in.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Returns whether an address is global unicast, and so belongs to no private network and wraps no other address.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    // This network, carriers' shared space, protocol assignments, benchmarking, then multicast and reserved.
    let special = matches!(address.octets(), [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..])
        || address.octets()[0] >= 224;
    !(special || address.is_private() || address.is_loopback() || address.is_link_local() || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // Teredo and 6to4, which can wrap any IPv4 address, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002 | 0x3fff, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_unicast_addresses_are_public() {
        let public = "9.255.0.1 100.63.0.1 172.32.0.1 223.0.0.1 2a00::1 ::ffff:11.0.0.1";
        let other = "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.0.1 172.16.0.1 192.168.0.1 198.18.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2001::1 2002:a00:1:: fd00::1 fe80::1 ff02::1";
        for (list, expected) in [(public, true), (other, false)] {
            for address in list.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }
}
